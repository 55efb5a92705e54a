"""Random play, read by everyone in every way. KH_LEAK_GAMES=100 plays more games than usual."""

import json
import os
from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from acts.notices import mailing
from acts.notices.discord import calling
from acts.notices.discord.writes import allow_hosts, connect
from acts.push.models import Topic
from acts.push.writes import choose_topics
from acts.scenes.models.passage import PassageQuerySet
from kh_site import clock
from kh_site.prepared import prepared
from tests.leaks.game import PLAYERS, Game
from tests.leaks.model import CREATOR
from tests.leaks.outputs import MARKER, Output, Reader
from tests.support.cast import make_user
from tests.support.jobs import mailbox, run_jobs  # noqa: F401
from tests.support.push import PushStandIn

GAMES = int(os.environ.get("KH_LEAK_GAMES", "2"))
#: How many moves are made between one sending of the mail and the next.
ROUNDS = [0, 12, 12, 12, 12, 12]


@pytest.fixture
def channel(monkeypatch):
    """What the site would have sent to Discord."""
    sent = []

    def call(method, url, message, message_id=""):
        sent.append(json.dumps(message))
        return calling.Answer(200, None, "1", timedelta())

    monkeypatch.setattr(calling, "call", call)
    return sent


@pytest.fixture
def phone(cast, settings):
    settings.ALLOW_FETCH = ["127.0.0.1"]
    with PushStandIn() as service:
        browser = service.subscribed(cast.player1)
        choose_topics(actor=cast.player1, device=browser.device, wants=Topic.values)
        yield browser


@pytest.fixture
def play(cast, mailbox, channel, phone):  # noqa: F811
    administrator = make_user("administrator", is_administrator=True)
    allow_hosts(actor=administrator, names=["https://discord.invalid"])
    connect(actor=cast.creator, land=cast.land, url="https://discord.invalid/api/webhooks/1/a")
    mailing.choose_mail(actor=cast.player2, mode="daily")

    def sent_out(game):
        """Mail is judged by who may read what at the moment that it leaves."""
        run_jobs(after=timedelta(minutes=6))
        mailing.mail_digest(cast.player2.pk)
        for letter in mailbox:
            name = letter.to[0].partition("@")[0]
            text = f"{letter.subject} {letter.extra_headers} {letter.body} {letter.alternatives}"
            kind = "digest" if name == "player2" else "mail"
            yield Output(f"{kind} for {name}", text, Reader(game, name, None).may)
        yield Output("webhook", " ".join(channel), game.table.known_to_the_whole_land())
        yield Output("push", json.dumps(phone.shown), set())
        mailbox.clear()
        channel.clear()

    def outputs(seed, rounds=ROUNDS):
        game = Game(cast, Random(seed))
        outsiders = {"visitor": None, "administrator": administrator, "creator2": cast.creator2}
        people = game.users | outsiders
        for moves in rounds:
            for _ in range(moves):
                game.step()
                # Some notices are made before the next move can take their post away.
                if game.random.random() < 0.25:
                    run_jobs()
            with clock.set_to(clock.now() + timedelta(minutes=6)):
                yield from sent_out(game)
            name = game.random.choice(list(people))
            reader = Reader(game, name, people[name])
            yield from (reader.output(path) for path in ("/", "/inbox/"))
        for name in [*game.random.sample(PLAYERS, 2), game.random.choice([CREATOR, *outsiders])]:
            yield from Reader(game, name, people[name]).outputs()

    return outputs


@pytest.mark.parametrize("seed", range(GAMES))
def test_every_reader_gets_their_own_words_and_no_others(play, phone, seed):
    faults, carried = [], Counter()
    for output in play(seed):
        faults += output.faults()
        carried[output.name.split()[0]] += len(MARKER.findall(output.text))
    assert faults == []
    assert len(phone.shown) > 1, "nothing was pushed to judge"
    assert all(carried[kind] for kind in ("mail", "digest", "webhook")), (
        "nothing was sent out to judge"
    )


def test_the_game_would_notice_a_door_left_open(play, monkeypatch):
    # A prepared query would keep the rule from before the change, or keep the changed one after.
    monkeypatch.setattr(prepared, "__call__", lambda self, *a, **k: list(self.build(*a, **k)))
    monkeypatch.setattr(PassageQuerySet, "addressed_to", lambda self, viewer: self)
    assert any("leaks" in fault for output in play(0, [0, 12]) for fault in output.faults())
