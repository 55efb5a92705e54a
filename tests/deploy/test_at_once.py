"""Forms that are sent at the same moment, to three workers on PostgreSQL."""

import csv
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cast import PASSWORD
from tests.support.postgres import new_database
from tests.support.site import Site
from tests.support.tab import Tab
from tests.support.wire import Wire

ROUNDS, TABS = 3, 6
CAST = """
import json
from acts.difficulty.writes import release_entries
from kh_site.lands.writes import accept_invitation, invite
from kh_site.sharing.writes import share
from tests.support.cast import make_cast, make_user
from tests.support.difficulty import RAIN, add
cast = make_cast()
link = invite(actor=cast.creator, land=cast.land, role="creator")
accept_invitation(actor=make_user("partner"), invitation=link)
entry = add(cast.creator, cast.land, RAIN)
share(actor=cast.creator, work=entry.list, audience="all")
print(json.dumps([cast.scene.get_absolute_url(), entry.get_absolute_url(), entry.list.public_id]))
"""


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    with new_database(postgres) as url:
        site = Site(tmp_path_factory.mktemp("at-once"), DATABASE_URL=url)
        with site.serve("--workers", "3") as server:
            site.scene, site.entry, site.list_id = json.loads(site.python(CAST))
            site.cookies = {
                name: site.tab("/accounts/login/")
                .submit("Sign in", login=name, password=PASSWORD)
                .client.cookies
                for name in ("creator", "partner", "creator2", "player1")
            }
            yield site
        assert "Traceback" not in server.output


def tab_of(site, name, path):
    wire = Wire(site.url)
    wire.cookies.update(site.cookies[name])
    return Tab(client=wire, url=path)


def creators_tabs(site, path):
    return [tab_of(site, ("creator", "partner")[number % 2], path) for number in range(TABS)]


def send_together(*sendings):
    """Each is a tab, a button and what is typed."""
    barrier = threading.Barrier(len(sendings))

    def send(tab, button, typed):
        form = tab.fill(button, **typed)
        barrier.wait()
        return tab.send(*form).status

    with ThreadPoolExecutor(len(sendings)) as pool:
        assert set(pool.map(send, *zip(*sendings, strict=True))) == {200}


def test_one_of_several_results_for_an_order_is_published_and_the_rest_keep_their_text(site):
    for turn in range(ROUNDS):
        player = tab_of(site, "player1", f"{site.scene}?page=last")
        order = player.submit("Send order", body=f"Order {turn}.").url.partition("#post-")[2]
        tabs = creators_tabs(site, f"/desk{site.scene}?order={order}")
        texts = [f"Result {turn} from tab {number}." for number in range(TABS)]
        typed = [{"body": text, "answers": order} for text in texts]
        for tab, form in zip(tabs, typed, strict=True):
            # A draft that lost the last round comes back under the result that won it.
            if tab.page.select("[name=as_well]"):
                form["as_well"] = "on"
        send_together(*zip(tabs, ["Publish"] * TABS, typed, strict=True))
        story = player.get(f"{site.scene}?page=last").text
        assert sum(text in story for text in texts) == 1
        for tab, text in zip(tabs, texts, strict=True):
            assert text in story or tab.value("body") == text


def test_one_of_several_edits_of_a_post_is_saved_and_the_rest_are_shown_it(site):
    post = tab_of(site, "creator", site.scene).page.select_one("article.post")["id"][5:]
    for turn in range(ROUNDS):
        tabs = creators_tabs(site, f"/posts/{post}/edit/")
        texts = [f"Edit {turn} from tab {number}." for number in range(TABS)]
        send_together(*[(t, "Save", {"body": text}) for t, text in zip(tabs, texts, strict=True)])
        history = tab_of(site, "creator", f"/posts/{post}/history/").text
        (saved,) = (text for text in texts if text in history)
        for tab, text in zip(tabs, texts, strict=True):
            assert saved in tab.text
            assert text == saved or tab.value("body") == text


def test_a_list_that_is_followed_while_it_is_edited_is_followed_once_with_every_change(site):
    offer = f"/library/difficulty/{site.list_id}/"
    followers = [(tab_of(site, "creator2", offer), "Follow", {}) for _ in range(3)]
    for turn in range(ROUNDS):
        changes = {
            name: f"{name} {turn}" for name in ("situation", "category", "keywords", "notes")
        }
        changes["modifier"] = str(turn + 2)
        tabs = creators_tabs(site, f"{site.entry}edit/")
        edits = [(t, "Save", dict([one])) for t, one in zip(tabs, changes.items(), strict=False)]
        send_together(*edits, *(followers if turn == 0 else []))
        for land in ("saltmere", "highfell"):
            (row,) = csv.DictReader(site.kh("difficulty", "export", land).splitlines())
            assert {name: row[name] for name in changes} == changes, land
    assert site.python("print(DifficultyList.objects.exclude(source=None).count())") == "1"
