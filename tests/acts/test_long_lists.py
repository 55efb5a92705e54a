"""Following "Next" through a paged list shows everything in it once, and nothing that is secret."""

from urllib.parse import urljoin

import pytest
from django.db import connection

from acts.scenes import writes
from acts.scenes.models import Scene
from acts.scenes.unread import mark_read, mark_unread
from acts.turns.waiting import turns_in
from characters.sheets.writes import create_character
from kh_site.lands.viewer import Viewer
from tests.support.tab import Tab

TITLES = ["One", "Three", "Two"]


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    for module, names in {
        "acts.home.todo": "ORDERS_SHOWN UNREAD_SHOWN RESTING_SHOWN",
        "acts.scenes.views.land": "IN_PLAY_SHOWN CLOSED_SHOWN TALK_SHOWN LORE_SHOWN",
        "acts.scenes.views.staging": "CAST_SHOWN",
        "characters.sheets.views.pages": "CARDS",
        "kh_site.lands.member_views": "MEMBERS_SHOWN",
    }.items():
        for name in names.split():
            monkeypatch.setattr(f"{module}.{name}", 2)


def walk(user, url, area="main", item=".title-link"):
    """The sorted items of all the pages."""
    tab, found = Tab(user, url), []
    while True:
        shown = [one.text.strip() for one in tab.page.select(f"{area} {item}")]
        assert len(shown) <= 2
        found += shown
        if not (following := tab.page.select_one(f"{area} [rel=next]")):
            return sorted(found)
        tab.get(urljoin(tab.url, following["href"]))


def open_three(cast, /, **options):
    return [
        writes.open_scene(actor=cast.creator, land=cast.land, title=title, body="So.", **options)
        for title in TITLES
    ]


def test_home_drops_nothing_that_is_owed_unread_or_waiting_on_others(cast):
    open_three(cast, cast=[cast.isolde])
    cast.private_scene(cast.bram)
    every = sorted([*TITLES, "The Tide Gate"])
    assert walk(cast.player1, "/", "#turn") == walk(cast.player1, "/", "#unread") == every
    assert "Page 1 of 2 · 4 in all" in Tab(cast.player1, "/").text
    assert len(walk(cast.creator, "/", "#others")) == 5


def test_turning_one_lists_page_leaves_the_others_where_they_are(cast):
    open_three(cast, cast=[cast.isolde])
    page = Tab(cast.player1, "/?turn=2&unread=nonsense").page
    assert page.select_one("#unread [rel=next]")["href"] == "?turn=2&unread=2#unread"


def test_a_post_marked_unread_behind_the_read_mark_is_on_home(cast):
    viewer, opening = Viewer(cast.player1), cast.scene.posts.get()
    mark_read(viewer, cast.scene, since=None, until=cast.result().posted_at)
    assert walk(cast.player1, "/", "#unread") == []
    mark_unread(viewer, opening)
    assert walk(cast.player1, "/", "#unread") == ["The Tide Gate"]


def test_a_lands_scenes_are_paged_in_play_and_closed(cast):
    scenes = open_three(cast, group="The Flood")
    assert walk(cast.player1, "/lands/saltmere/", "#in-play") == sorted([*TITLES, "The Tide Gate"])
    for scene in [*scenes, cast.private_scene(cast.bram)]:
        writes.close_scene(actor=cast.creator, scene=scene)
    assert walk(cast.player1, "/lands/saltmere/", "#earlier") == TITLES
    text = Tab(cast.player1, "/lands/saltmere/").text
    assert "The Flood 2 of 3 scenes" in text
    assert "3 in all" in text


@pytest.mark.parametrize("kind", [Scene.Kind.LORE, Scene.Kind.TALK])
def test_lore_and_talk_are_paged_without_a_trace_of_the_private(cast, kind):
    open_three(cast, kind=kind)
    open_three(cast, kind=kind, is_private=True, cast=[cast.bram])
    url = f"/lands/saltmere/{kind}/"
    assert walk(cast.player1, url) == TITLES
    assert "Page 1 of 2" in Tab(cast.player1, url).text
    assert walk(cast.player2, url) == sorted(TITLES * 2)


def test_characters_and_members_are_paged(cast):
    for name in TITLES:
        create_character(actor=cast.creator, land=cast.land, name=name)
    create_character(actor=cast.creator, land=cast.land, name="Spy", is_known=False)
    known = cast.land.characters.filter(player=None, is_known=True).values_list("name", flat=True)
    assert walk(cast.player1, "/lands/saltmere/characters/", "#npcs") == sorted(known)
    manage = f"/scenes/{cast.scene.public_id}/manage/"
    elsewhere = cast.land.characters.count() - cast.scene.cast().count()
    assert len(set(walk(cast.creator, manage, "#elsewhere", ".grow"))) == elsewhere
    assert walk(cast.creator, f"{manage}?q=spy", "#elsewhere", ".grow") == ["Spy NPC"]
    members = cast.land.memberships.values_list("user__username", flat=True)
    assert walk(cast.player2, "/lands/saltmere/members/", item="li strong") == sorted(members)
    assert Tab(cast.player2, "/lands/saltmere/members/").follow("Leave").status == 200


def test_the_pulse_starts_with_the_player_who_has_been_silent_longest(cast, monkeypatch):
    monkeypatch.setattr("acts.turns.pulse.PLAYERS_SHOWN", 1)
    cast.order(cast.isolde)
    tab = Tab(cast.creator, "/desk/lands/saltmere/pulse/")
    assert [one.text for one in tab.page.select("#players h3")] == ["player2"]
    assert "No scene or Player has been quiet" not in tab.text
    assert [one.text for one in tab.follow("Next").page.select("#players h3")] == ["player1"]


def test_a_turn_narrowed_to_one_player_says_the_same_of_their_characters(cast):
    scenes = [cast.scene, cast.private_scene(cast.isolde, cast.bram)]
    cast.order(cast.isolde, scene=scenes[1])
    viewer = Viewer(cast.player1)
    whole = [status for turn in turns_in(viewer, scenes) for status in turn.statuses]
    own = [one for turn in turns_in(viewer, scenes, [cast.player1.pk]) for one in turn.statuses]
    assert own == [status for status in whole if status.character == cast.isolde]


def test_postgresql_does_not_compile_queries(db):
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW jit")
            assert cursor.fetchone() == ("off",)
