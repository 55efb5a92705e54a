"""Two worlds that differ only in Unknown Stats and thresholds look the same to a Player."""

import io
import random
import re
import zipfile
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urldefrag, urljoin

import pytest
from django.core.cache import cache
from django.db import transaction
from django.urls import reverse

from acts.desk.models import Act
from acts.desk.writes import reveal_act
from acts.notices.models import MailChoice
from acts.push.signing import public_key
from acts.scenes.writes import retract_result
from kh_site import clock, ids
from tests.support.jobs import mailbox, run_jobs  # noqa: F401
from tests.support.other_games import viviiix_table
from tests.support.tab import Tab

TOKENS = re.compile(r'(name="(?:csrfmiddlewaretoken|once)" value=")[^"]*')
SWORDPLAY = "skill:Swordplay"


@pytest.fixture
def step(monkeypatch):
    """`step(n)` stops the clock at the nth hour, and starts the nth run of ids."""
    moment = None

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return moment

    def go_to(number):
        nonlocal moment
        moment = start + timedelta(hours=number)
        seeded = SimpleNamespace(randbelow=random.Random(number).randrange)
        monkeypatch.setattr(ids, "secrets", seeded)
        monkeypatch.setattr(clock, "datetime", Stopped)

    start = datetime.now(UTC)
    return go_to


def crawl(user, *starts):
    """Every page that links lead to, but for the manual and the account's own."""
    tab, pages, queue = Tab(user), {}, list(starts)
    while queue:
        url = queue.pop()
        if url in pages or re.match(r"(?!/)|/(help|accounts?|static)/|.*saltmere", url):
            continue
        tab.get(url)
        pages[url] = (tab.status, TOKENS.sub(r"\1", tab.html))
        queue += [urldefrag(urljoin(tab.url, a["href"])).url for a in tab.page.select("a[href]")]
    return pages


def downloads(user):
    """The chronicle, and each file of "Download my data"."""
    book = Tab(user, "/lands/veil/chronicle/").submit("Download", format="md").response.getvalue()
    archive = zipfile.ZipFile(io.BytesIO(Tab(user, "/accounts/data/file/").response.getvalue()))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    # Each tab signs in afresh, by the real clock.
    return {"chronicle": book.decode()} | {
        name: re.sub(r'"last_login": "[^"]*', "", text) for name, text in files.items()
    }


def play(cast, step, script_dice, mail, *, accuracy, others, threshold):
    """Returns the verdicts with the hero's final Accuracy, and all that the Players were served."""
    step(0)
    table, served = viviiix_table(cast), {}
    table.give(table.hero, control=7, accuracy=accuracy, level=4, others=others)
    table.give(table.first, control=6, accuracy=others, level=3)
    Tab(cast.creator, reverse("viviiix_house_rules", args=["veil"])).submit("Save", grows_after=2)
    step(1)
    order = table.order()
    step(2)
    table.desk(order).submit("Roll", skill=SWORDPLAY, threshold=threshold, question="Does she?")
    run_jobs(after=timedelta(minutes=30))
    served["waiting"] = [TOKENS.sub(r"\1", table.in_scene(cast.player1).html)]
    served["waiting"].append(TOKENS.sub(r"\1", Tab(cast.player1, "/").html))
    step(3)
    script_dice(2, 3, 3, 3)
    served["tossed"] = TOKENS.sub(r"\1", table.in_scene(cast.player1).submit("Toss the d6").html)
    step(4)
    desk = table.desk(order).submit("Update", opponent=table.first.public_id)
    desk.submit("Roll", skill=SWORDPLAY, opponent_skill=SWORDPLAY).submit("Toss for Hild")
    secretly = {"character": table.hero.public_id, "tosser": "secret"}
    table.desk().submit("Roll", skill=SWORDPLAY, threshold=threshold, **secretly)
    first = Act.objects.filter(land=table.land).first()
    correction = Tab(cast.creator, reverse("viviiix_correct", args=[first.public_id]))
    correction.submit("Correct it", threshold=threshold + 1, reason=f"It was {threshold}.")
    step(5)
    if "Raise it" in table.desk().text:
        table.desk().submit("Raise it")
    step(6)
    acts = list(Act.objects.filter(land=table.land))
    for act in acts:
        reveal_act(actor=cast.creator, act=act)
    table.desk(order).submit("Publish", body="Steel rings, and the fog closes in.")
    step(7)
    run_jobs()
    retract_result(actor=cast.creator, result=table.scene.orders.get().result)
    table.desk(order).submit("Publish", body="Steel rings twice.")
    step(8)
    run_jobs()
    starts = ["/", "/inbox/", "/search/?q=Swordplay", "/search/?q=steel", "/lands/veil/"]
    starts += [toss.get_absolute_url() for act in acts for toss in act.tosses.all()]
    starts += [act.get_absolute_url() for act in acts]
    for player in (cast.player1, cast.player2):
        theirs = crawl(player, *starts) | downloads(player)
        letters = [letter for letter in mail if letter.to == [player.email]]
        theirs["mail"] = [(m.subject, m.body, getattr(m, "alternatives", [])) for m in letters]
        served |= {(player.username, where): what for where, what in theirs.items()}
    outcome = [act.summary.split()[-1] for act in acts], table.unknown(table.hero).stats["accuracy"]
    return outcome, served


def test_a_player_cannot_tell_the_worlds_apart(cast, step, script_dice, mailbox):  # noqa: F811
    # The push key and their links to unsubscribe are made once, and are the same in both.
    public_key()
    for player in (cast.player1, cast.player2):
        MailChoice.objects.get_or_create(user=player)

    def world(**secrets):
        with transaction.atomic():
            played = play(cast, step, script_dice, mailbox, **secrets)
            transaction.set_rollback(True)
        mailbox.clear()
        cache.clear()
        return played

    strong, seen = world(accuracy=7, others=1, threshold=8)
    weak, seen_too = world(accuracy=1, others=5, threshold=19)

    assert (strong, weak) == ((["success."] * 3, 7), (["failure."] * 3, 2))
    everything = repr(seen)
    for met in ("Hild tossed a d6 for Swordplay", "Stats and skills", "/history/", "Toss the d6"):
        assert met in everything
    assert "has a d6 to toss" in repr(seen["player1", "mail"])
    assert "Steel rings twice" in seen["player2", "chronicle"]
    assert "Hild tossed a d6" in seen["player1", "acts.json"]
    assert seen.keys() == seen_too.keys()
    for where, served in seen.items():
        assert served == seen_too[where], where
