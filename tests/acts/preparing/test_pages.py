from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.composer.tasks import forget_unused_pictures
from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.preparing import writes
from acts.preparing.models import PreparedScene
from acts.preparing.modifiers import read_modifiers
from acts.scenes.models import Scene
from acts.scenes.writes import close_scene, open_scene
from characters.sheets.writes import create_character
from kh_site import clock, prose
from kh_site.lands.models import Membership
from kh_site.pictures.models import Picture
from kh_site.pictures.writes import store_picture
from tests.support.pictures import picture_file
from tests.support.tab import Tab

LAND = "/lands/saltmere/"


def lore(cast, title, **more):
    making = {"actor": cast.creator, "land": cast.land, "kind": Scene.Kind.LORE}
    return open_scene(**making, title=title, body=f"All about {title}.", **more)


def test_a_scene_is_prepared_previewed_pinned_copied_and_opened(cast):
    tides = lore(cast, "Tides")
    tab = Tab(cast.creator, LAND).follow("Prepare a scene")
    typed = {"body": "Fog. [private=Bram]Yours.[/private]", "notes": "He lies."}
    assert "Private to Bram: Yours." in tab.submit("Preview", **typed).text
    assert not PreparedScene.objects.exists()
    assert "End “Fog” with" in tab.submit("Save", title="The Quay", modifiers="Fog").text
    assert Tab(cast.creator, tab.url).value("notes") == "He lies."
    tab.submit("Save", modifiers="Fog −2", adventure="Low Water")
    tab.follow("Pin a map or handout").submit("Pin it", handout=tides.public_id)
    tab.follow("Back to the scene")
    Tab(cast.creator, tab.url).submit("Copy").submit("Save", title="The Quay, later")
    scene = tab.submit("Open the scene").response.context["scene"]
    assert [str(one) for one in scene.modifiers.all()] == ["Fog −2"]
    seen = Tab(cast.player1, tab.url).text
    assert "Low Water" in seen
    assert "All about Tides." in seen
    tab.get(LAND).follow("The Quay, later").follow("Delete").submit("Delete it")
    assert PreparedScene.objects.get().scene == scene


def test_an_old_page_neither_opens_nor_deletes_and_loses_nothing(cast):
    prepared = writes.save_prepared(actor=cast.creator, land=cast.land, title="Quay", body="Fog.")
    path = prepared.get_absolute_url()
    opening, deleting, first, second = (
        Tab(cast.creator, path + page) for page in ("", "delete/", "edit/", "edit/")
    )
    first.submit("Save", notes="He lies.")
    assert "so it was not deleted" in deleting.submit("Delete it").text
    assert "so it was not opened" in opening.submit("Open the scene").text
    opening.submit("Open the scene")
    assert "already been opened" in second.submit("Save", body="Thick fog.").text
    second.submit("Save as a new prepared scene")
    first.follow("Edit").submit("Save", notes="He lied.")
    assert list(PreparedScene.objects.values_list("opening", "notes")) == [
        ("Fog.", "He lied."),
        ("Thick fog.", "He lies."),
    ]


def test_modifiers_are_read_by_the_line(cast):
    set_scene_modifier(actor=cast.creator, scene=cast.scene, label="Light rain", value=-1)
    found = read_modifiers(cast.land, "light rain\n\nWard 3: +2\nKnee-deep (– 3)")
    assert found == [("Light rain", -1), ("Ward 3", 2), ("Knee-deep", -3)]
    for typed in ["Ward 3", "Gate A-1", "−1", "Fog −1\nfog −2", "Fog −10000", "Fog −1\n" * 13]:
        with pytest.raises(ValidationError):
            read_modifiers(cast.land, typed)


def test_prepared_pictures_are_kept_for_every_creator_and_no_player(cast):
    making = {"actor": cast.creator, "land": cast.land}
    shown, pinned, _ = (store_picture(**making, file=picture_file(), alt="A map") for _ in range(3))
    body = prose.picture_markup(shown.public_id, "A map", (40, 20))
    prepared = writes.save_prepared(**making, title="Quay", body=body)
    writes.pin(actor=cast.creator, to=prepared, handout=pinned)
    Membership.objects.create(land=cast.land, user=cast.creator2, role="creator")
    Picture.objects.update(uploaded_at=clock.now() - timedelta(days=40))
    forget_unused_pictures()
    assert set(Picture.objects.all()) == {shown, pinned}

    def statuses(user):
        return {Tab(user, one.get_absolute_url()).status for one in (shown, pinned)}

    assert (statuses(cast.creator2), statuses(cast.player1)) == ({200}, {404})
    writes.open_prepared(actor=cast.creator2, prepared=prepared)
    assert statuses(cast.player1) == {200}


def test_a_scene_without_pins_makes_no_query_for_them(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())

    def pin_queries():
        with CaptureQueriesContext(connection) as queries:
            tab.get(tab.url)
        return sum(query["sql"].startswith('SELECT "scenes_pin"') for query in queries)

    assert pin_queries() == 0
    pins = Tab(cast.creator, tab.url).follow("Pin a map or handout")
    pins.submit("Upload and pin", picture=picture_file(), alt="The gate")
    assert pin_queries() == 1
    assert tab.page.select_one(".pin img")["alt"] == "The gate"
    pins.submit("Unpin The gate")
    assert pin_queries() == 0


def headings(tab, selector=".group > summary > :first-child"):
    return [one.text for one in tab.page.select(selector)]


def test_scenes_lore_and_npcs_are_grouped_renamed_and_filtered(cast):
    close_scene(actor=cast.creator, scene=cast.scene)
    tab = Tab(cast.creator, LAND).follow("Arrange Adventures")
    assert "Tick at least one" in tab.submit("Put the ticked in", name="Low Water").text
    tab.submit("Put the ticked in", items=cast.scene.public_id).submit("Rename", new="High Water")
    assert headings(Tab(None, LAND)) == ["High Water"]
    assert "renamed or emptied" in tab.submit("Rename", old="Low Water", new="Ebb").text
    assert tab.value("new") == "Ebb"
    assert tab.get(LAND).follow("Open a scene").value("group") == "High Water"

    lore(cast, "Tides", group="The Sea"), lore(cast, "Éels", group="the sea"), lore(cast, "Bells")
    assert headings(tab.get(f"{LAND}lore/")) == ["The Sea", "Other pages"]
    assert headings(tab.get(f"{LAND}lore/?q=eel"), ".title-link") == ["Éels"]
    assert headings(tab.get(f"{LAND}lore/?group=The+Sea"), ".title-link") == ["Éels", "Tides"]

    ids = [create_character(actor=cast.creator, land=cast.land, name=n).public_id for n in "AB"]
    tab.get(f"{LAND}characters/").follow("Arrange groups")
    tab.submit("Put the ticked in", items=" ".join(ids), name="The Watch")
    tab.submit("Put the ticked in", items=ids[0], name="The Watch", is_known="on")
    for user, names in [(cast.creator, ["A", "B"]), (cast.player1, ["A"])]:
        roster = Tab(user, f"{LAND}characters/?q=watch")
        assert headings(roster, "#npcs .title-link") == names


def test_a_long_handout_does_not_come_with_its_scenes_page(cast):
    by = {"actor": cast.creator, "land": cast.land, "kind": Scene.Kind.LORE}
    short = open_scene(**by, title="A note", body="Come at dusk.")
    long = open_scene(**by, title="The charter", body="Whereas the sea is wet. " * 200)
    for handout in (short, long):
        writes.pin(actor=cast.creator, to=cast.scene, handout=handout)
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    assert "Come at dusk" in tab.html
    assert "Whereas" not in tab.html
    waiting = tab.page.select_one(".pin [hx-get]")
    assert "Whereas" in tab.get(waiting["hx-get"]).page.select_one(waiting["hx-select"]).text
