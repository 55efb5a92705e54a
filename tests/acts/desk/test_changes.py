"""What a Creator does to a sheet or a scene from the desk goes out with the result."""

import pytest

from acts.desk.models import Change
from acts.difficulty.scene_modifiers import set_scene_modifier, standing_in
from acts.preparing.models import PreparedScene
from acts.preparing.writes import open_prepared, save_prepared
from acts.scenes.models import Post, Scene
from acts.turns.waiting import turn_in
from characters.sheets.writes import belongings, give_possession, note_condition
from kh_site.lands.viewer import Viewer
from tests.support.desk import at_desk, poll, second_creator
from tests.support.tab import Tab


def ailing(character):
    return {one.name: one.difficulty for one in character.conditions.filter(lifted_at=None)}


def held(character):
    return [one.name for one in character.possessions.all()]


def staged(tab):
    return [one.text.removesuffix("×") for one in tab.page.select(".with-result li")]


def retraction(cast):
    result = Post.objects.filter(scene=cast.scene, kind=Post.Kind.RESULT).latest("posted_at")
    return Tab(cast.creator, f"/posts/{result.public_id}/take-back/")


def prepare(cast, title="The Crypt", body="It is dark.", **more):
    return save_prepared(actor=cast.creator, land=cast.land, title=title, body=body, **more)


@pytest.fixture
def changed(cast):
    """Isolde's sheet, with one of each kind of change waiting for the result."""
    own = {"actor": cast.creator, "character": cast.isolde}
    note_condition(**own, name="Soaked", difficulty=-1)
    note_condition(**own, name="Lame", difficulty=-3)
    give_possession(**own, name="An oar")
    tab = at_desk(cast).follow("Isolde")
    tab.submit("Note it", condition="Cracked ribs", difficulty="-2")
    tab.submit("Note it", condition="lame", difficulty="-1").submit("Lift Soaked")
    return tab.submit("Give it", possession="A brass key").submit("Take An oar")


def test_a_sheet_changes_only_with_the_result_and_a_retraction_undoes_it(cast, changed):
    before = ({"Soaked": -1, "Lame": -3}, ["An oar"])
    after = ({"Lame": -1, "Cracked ribs": -2}, ["A brass key"])
    desk = at_desk(cast)
    listed = staged(desk)
    assert listed[0] == "Isolde: Cracked ribs −2"
    desk.submit("Preview", body="The halberd lands.")
    assert (ailing(cast.isolde), held(cast.isolde)) == before
    for page in ("", "history/"):
        assert "Cracked" not in Tab(cast.player1, cast.isolde.get_absolute_url() + page).html

    desk.submit("Publish")
    assert (ailing(cast.isolde), held(cast.isolde)) == after
    assert "Cracked ribs" in Tab(cast.player1, cast.isolde.get_absolute_url()).text
    assert not staged(at_desk(cast))

    retraction(cast).submit("Retract it")
    assert (ailing(cast.isolde), held(cast.isolde)) == before
    assert staged(at_desk(cast)) == listed
    at_desk(cast).submit("Publish", body="The halberd lands, hard.")
    retraction(cast).submit("Retract it", undo=[])
    assert (ailing(cast.isolde), held(cast.isolde)) == after


def test_a_retraction_leaves_alone_what_has_been_changed_since(cast, changed):
    at_desk(cast).submit("Publish", body="The halberd lands.")
    old_page = retraction(cast)
    note_condition(actor=cast.creator, character=cast.isolde, name="Cracked ribs", difficulty=-5)
    assert "Cracked" not in retraction(cast).text
    old_page.submit("Retract it")
    assert ailing(cast.isolde) == {"Cracked ribs": -5, "Soaked": -1, "Lame": -3}


def test_a_change_can_be_left_out_without_losing_the_text(cast, changed):
    changed.submit("Lift Cracked ribs")
    desk = at_desk(cast).submit("Leave out: Isolde loses An oar", body="Half a result")
    assert staged(desk) == [
        "Isolde: lame −1",
        "Isolde is rid of Soaked",
        "Isolde gains A brass key",
    ]
    assert desk.value("body") == "Half a result"


def test_a_result_carries_only_its_own_creator_s_changes_and_only_those_shown(cast):
    old_page = at_desk(cast)
    at_desk(cast).follow("Bram").submit("Note it", condition="Down")
    assert "Bram is down" in poll(old_page).content.decode()
    old_page.submit("Publish", body="He sways.")
    assert "What goes out with this result has been changed" in old_page.text
    assert (staged(old_page), old_page.value("body")) == (["Bram is down"], "He sways.")
    at_desk(cast, user=second_creator(cast)).submit("Publish", body="A gull cries.")
    assert not ailing(cast.bram)


def test_a_change_that_cannot_be_made_stops_the_whole_result(cast, changed, monkeypatch):
    monkeypatch.setattr(belongings, "POSSESSIONS_LIMIT", 1)
    desk = at_desk(cast).submit("Publish", body="The halberd lands.")
    assert "Nothing was published. Isolde gains A brass key: A sheet holds 1" in desk.text
    assert (cast.scene.posts.count(), len(staged(desk))) == (1, 5)
    assert "Cracked ribs" not in ailing(cast.isolde)


def test_a_number_after_a_conditions_name_is_its_difficulty(cast):
    tab = at_desk(cast).follow("Isolde").submit("Note it", condition="Gashed arm -2")
    assert "only one" in tab.submit("Note it", condition="Lame −1", difficulty="-3").text
    assert tab.submit("Note it", condition="Doomed -99999", difficulty="").page.select(".errorlist")
    at_desk(cast).submit("Publish", body="The halberd lands.")
    assert ailing(cast.isolde) == {"Gashed arm": -2}


def test_a_split_leaves_nobody_owing_in_the_scene_that_they_left(cast):
    for label in ("Rain", "Dark"):
        set_scene_modifier(actor=cast.creator, scene=cast.scene, label=label, value=-1)
    drawer = at_desk(cast).follow("Split the party…")
    typed = {"title": "The Cellar", "is_private": "cast", "body": "Something drips."}
    assert "Tick those who go" in drawer.submit("Open it with the result", **typed).text
    drawer.submit("Open it with the result", going=[cast.bram.public_id], modifiers=["Dark −1"])
    assert "Staying here: Isolde" in drawer.text
    assert "Cellar" not in Tab(cast.player2, "/lands/saltmere/").html

    assert "The Cellar is open" in at_desk(cast).submit("Publish", body="They part.").text
    cellar = Scene.objects.get(title="The Cellar", is_private=True)
    assert [str(one) for one in standing_in(cellar)] == ["Dark −1"]
    for scene, owing in [(cast.scene, cast.isolde), (cellar, cast.bram)]:
        assert [one.character for one in turn_in(Viewer(cast.creator), scene).statuses] == [owing]
    assert "They part." in Tab(cast.player2, cast.scene.get_absolute_url()).text
    assert Tab(cast.player1, cellar.get_absolute_url()).status == 404

    retraction(cast).submit("Retract it")
    cellar.refresh_from_db()
    assert (list(cast.scene.cast()), list(cellar.cast())) == ([cast.bram, cast.isolde], [])
    assert cellar.closed_at
    assert not Change.objects.exists()


def test_publish_opens_a_prepared_scene_and_closes_this_one(cast):
    crypt = prepare(cast, notes="A ghoul waits.")
    drawer = at_desk(cast).follow("Open a prepared scene…").follow("The Crypt")
    assert "No Player Character stays" in drawer.submit("Open it with the result").text
    desk = at_desk(cast).submit("Publish and close the scene", body="They go down.")
    assert "The Tide Gate is closed" in desk.text
    crypt.refresh_from_db()
    assert list(crypt.scene.cast()) == [cast.bram, cast.isolde]
    assert (
        "A ghoul waits." in Tab(cast.creator, f"/desk/scenes/{crypt.scene.public_id}/notes/").text
    )
    retraction(cast).submit("Retract it")
    assert Scene.objects.in_play().get() == cast.scene


def test_a_prepared_scene_that_cannot_open_is_refused_early_and_again_at_publish(cast):
    prepare(cast, "Unwritten", "")
    drawer = at_desk(cast).follow("Open a prepared scene…").follow("Unwritten")
    assert "no opening post yet" in drawer.submit("Open it with the result").text
    crypt = prepare(cast)
    at_desk(cast).follow("Open a prepared scene…").follow("The Crypt").submit(
        "Open it with the result"
    )
    desk = at_desk(cast)
    open_prepared(actor=cast.creator, prepared=crypt)
    assert "has been changed" in desk.submit("Publish", body="They go down.").text
    assert "already been opened" in desk.submit("Publish").text
    assert cast.scene.posts.count() == 1
    assert not staged(desk.submit("Leave out: “The Crypt” opens"))
    assert PreparedScene.objects.count() == 2


def test_a_retraction_gives_back_a_condition_and_a_possession_of_one_name(cast):
    tab = at_desk(cast).follow("Isolde").submit("Note it", condition="Poison")
    tab.submit("Give it", possession="Poison")
    listed = staged(at_desk(cast))
    at_desk(cast).submit("Publish", body="She drinks half.")
    retraction(cast).submit("Retract it")
    assert len(listed) == 2
    assert staged(at_desk(cast)) == listed
