import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.scenes import writes
from acts.scenes.unread import mark_unread
from acts.turns.writes import go_away, set_deadline
from characters.concepts.writes import approve_concept, submit_concept
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.accounts.writes import set_unconfirmed_email
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player, remove_member
from tests.support.cast import make_user
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


def sections(user):
    """The titles linked under each heading of the home page."""
    found = Tab(user, "/").page.select("main section")
    return {one.h2.text: [link.text for link in one.select(".title-link")] for one in found}


def test_a_turn_passes_from_the_players_home_to_the_creators_and_back(cast):
    gate = ["The Tide Gate"]
    assert sections(cast.player1) == {"Your turn": gate, "Unread": gate}
    assert "Nobody is waiting for you" in Tab(cast.creator, "/").text
    Tab(cast.player1, cast.scene.get_absolute_url())
    order = cast.order(cast.isolde)
    assert sections(cast.player1) == {"Waiting on others": gate}
    assert sections(cast.creator) == {"Orders to answer": gate, "Unread": gate}
    cast.result(orders=[order])
    assert sections(cast.player1) == {"Your turn": gate, "Unread": gate}


def test_home_gathers_every_land_with_deadlines_first(cast):
    host, land = cast.creator2, cast.other_land
    admit_player(actor=host, land=land, user=cast.player1)
    odo = create_character(actor=host, land=land, name="Odo", player=cast.player1)
    scene = writes.open_scene(actor=host, land=land, title="The Pass", body="Snow.", cast=[odo])
    assert sections(cast.player1)["Your turn"] == ["The Tide Gate", "The Pass"]
    set_deadline(actor=host, result=scene.posts.get(), due_at=clock.now() + timedelta(days=1))
    assert sections(cast.player1)["Your turn"] == ["The Pass", "The Tide Gate"]
    remove_member(actor=host, membership=land.memberships.get(user=cast.player1))
    assert "The Pass" not in Tab(cast.player1, "/").html


def test_a_concept_waits_on_the_creators_home_alone(cast):
    submit_concept(actor=cast.player1, land=cast.land, name="Maren", body="A ferrywoman.")
    assert sections(cast.creator)["Concepts"] == ["Maren"]
    assert "Concepts" not in sections(cast.player1) | sections(cast.player2)


def test_the_last_result_of_a_closed_scene_is_unread_but_not_owed(cast):
    writes.close_scene(actor=cast.creator, scene=cast.scene)
    assert sections(cast.player1) == {"Unread": ["The Tide Gate"]}


def test_unread_lore_does_not_bury_the_scenes_and_comes_up_as_it_is_read(cast):
    def unread():
        later = Tab(cast.player1, "/?unread=2").page.select("#unread .title-link")
        return sections(cast.player1)["Unread"] + [link.text for link in later]

    lore = {"actor": cast.creator, "land": cast.land, "kind": "lore", "body": "Long ago."}
    pages = [writes.open_scene(title=f"Legend {n}", **lore) for n in range(21)]
    writes.open_scene(title="Hidden", is_private=True, **lore)
    titles = [page.title for page in reversed(pages)]
    assert unread() == [*titles[:20], "The Tide Gate"]
    Tab(cast.player1, pages[-1].get_absolute_url())
    assert unread() == [*titles[1:], "The Tide Gate"]


def test_a_secret_changes_nothing_on_anothers_home(cast):
    before = Tab(cast.player2, "/").text
    cast.private_scene(cast.isolde)
    order = cast.order(cast.isolde, "[private]Psst.[/private]")
    cast.result("[private=Isolde]Hush.[/private]", orders=[order])
    assert Tab(cast.player2, "/").text == before


def test_visitors_and_newcomers_are_offered_the_lands_they_can_read(cast):
    for user in (None, cast.stranger):
        assert sections(user)["Lands you can read now"] == ["Saltmere"]


@pytest.mark.parametrize("who", ["creator", "player1"])
def test_home_asks_no_more_as_orders_and_scenes_pile_up(cast, who):
    tab, counts = Tab(getattr(cast, who)), []
    for batch in (1, 8):
        for number in range(batch):
            scene = cast.private_scene(cast.isolde, cast.bram)
            cast.order(cast.bram, f"Order {number}.", scene=scene)
        with CaptureQueriesContext(connection) as queries:
            tab.get("/")
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 13


def test_a_player_with_no_character_is_led_to_write_a_concept(cast):
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    assert "You have no Character" not in Tab(cast.player1, "/").text
    tab = Tab(cast.stranger, "/").follow("Write a Character Concept")
    tab.submit("Send the Concept", name="Maren", body="A ferrywoman.")
    assert "When a Creator answers your Concept" in tab.get("/").text


def test_a_creator_with_no_scene_in_play_is_led_to_open_one(cast):
    writes.close_scene(actor=cast.creator, scene=cast.scene)
    assert Tab(cast.creator, "/").follow("open a scene").url == "/lands/saltmere/scenes/new/"


def test_an_empty_site_tells_its_host_what_to_do_next(db):
    assert "open the link that the server printed" in Tab(url="/").text
    host = Tab(make_user("host", is_administrator=True), "/")
    assert "Found the first one" in host.text
    assert "no Land yet. Found" not in Tab(make_user("guest"), "/").text
    assert "the server printed" not in Tab(url="/").text


@pytest.mark.parametrize("way_out", ["confirm", "decline"])
def test_an_address_given_before_the_site_had_mail_is_asked_to_be_confirmed(cast, request, way_out):
    set_unconfirmed_email(actor=cast.player1, email="isolde@example.org")
    tab = Tab(cast.player1, "/")
    assert "is confirmed" not in tab.text
    mailbox = request.getfixturevalue("mailbox")
    assert "until isolde@example.org is confirmed" in tab.get("/").text
    if way_out == "confirm":
        cache.clear()
        tab.follow("Confirm it").submit("Send the link")
        run_jobs()
        tab.get(re.search(r"/accounts/confirm\S+", mailbox[0].body)[0]).submit("Confirm")
    else:
        tab.follow("choose no mail").submit("Save", mode="none")
    assert "is confirmed" not in tab.get("/").text


@pytest.mark.parametrize(("text", "heading"), [("Hide.", "Waiting on others"), ("", "Your turn")])
def test_someone_away_with_a_standing_order_owes_nothing(cast, text, heading):
    today, due_at = clock.now().date(), clock.now() + timedelta(days=1)
    set_deadline(actor=cast.creator, result=cast.scene.posts.get(), due_at=due_at)
    go_away(actor=cast.player2, first_day=today, last_day=today, standing_orders={cast.bram: text})
    assert set(sections(cast.player2)) == {heading, "Unread"}
    home = Tab(cast.player2, "/").text
    assert ("Due" not in home) == ("your standing order for Bram" in home) == bool(text)


def test_home_follows_an_applicant_from_their_concept_to_their_first_scene(cast):
    cast.land.takes_players = True
    cast.land.save()
    concept = submit_concept(actor=cast.stranger, land=cast.land, name="Maren", body="A ferrier.")
    tab = Tab(cast.stranger, "/")
    assert "Your Concept Maren is with the Creators of Saltmere" in tab.text
    assert "You are in no Land yet" not in tab.text
    maren = approve_concept(actor=cast.creator, concept=concept)
    assert "Maren is approved, and is in no scene yet" in tab.get("/").text
    assert "answers your Concept" not in tab.text
    writes.move_in(actor=cast.creator, scene=cast.scene, character=maren)
    assert "is approved" not in tab.get("/").text
    assert sections(cast.stranger)["Your turn"] == ["The Tide Gate"]


def test_an_old_post_marked_unread_brings_its_scene_back(cast):
    older, _ = cast.result("The gate opens."), cast.result("The gate shuts.")
    Tab(cast.player1, cast.scene.get_absolute_url())
    assert "Unread" not in sections(cast.player1)
    mark_unread(Viewer(cast.player1), older)
    assert sections(cast.player1)["Unread"] == ["The Tide Gate"]
