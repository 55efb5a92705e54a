"""What someone sees after joining, leaving, or taking over a Character."""

import pytest
from django.core.exceptions import ValidationError

from acts.scenes.models import Passage, Scene
from acts.scenes.writes import move_in, move_out, open_scene, pin_summary
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player, remove_member
from tests.support.tab import Tab


def read_by(user, scene):
    passages = Passage.objects.visible_to(Viewer(user)).filter(post__scene=scene)
    return [passage.text for passage in passages]


@pytest.fixture
def crypt(cast):
    return cast.private_scene(cast.isolde, body="Before.")


def test_a_private_scene_and_a_missing_one_are_the_same_page(cast, crypt):
    assert "Before." in Tab(cast.player1, crypt.get_absolute_url()).text
    hidden = Tab(cast.player2, crypt.get_absolute_url())
    missing = Tab(cast.player2, "/scenes/222222222222/")
    assert (hidden.status, hidden.text) == (404, missing.text)


@pytest.mark.parametrize(
    ("reads_back", "read"), [(False, ["After."]), (True, ["Before.", "After."])]
)
def test_a_newcomer_reads_from_their_entrance_unless_let_read_back(cast, crypt, reads_back, read):
    move_in(actor=cast.creator, scene=crypt, character=cast.bram, reads_back=reads_back)
    cast.result("After.", scene=crypt)
    assert read_by(cast.player2, crypt) == read


def test_a_character_who_leaves_and_returns_misses_what_came_between(cast, crypt):
    move_out(actor=cast.creator, scene=crypt, character=cast.isolde)
    cast.result("Between.", scene=crypt)
    assert "You have left this scene" in Tab(cast.player1, crypt.get_absolute_url()).text
    move_in(actor=cast.creator, scene=crypt, character=cast.isolde)
    cast.result("After.", scene=crypt)
    assert read_by(cast.player1, crypt) == ["Before.", "After."]


def test_a_character_moved_in_by_mistake_can_be_made_to_forget(cast, crypt):
    move_out(actor=cast.creator, scene=crypt, character=cast.isolde)
    Tab(cast.creator, f"/scenes/{crypt.public_id}/manage/").submit("Forget it")
    assert Tab(cast.player1, crypt.get_absolute_url()).status == 404


def test_the_story_so_far_is_for_those_who_are_there_now(cast, crypt):
    pin_summary(actor=cast.creator, scene=crypt, body="So far.")
    move_out(actor=cast.creator, scene=crypt, character=cast.isolde)
    move_in(actor=cast.creator, scene=crypt, character=cast.bram)
    pin_summary(actor=cast.creator, scene=crypt, body="And further.")
    assert read_by(cast.player1, crypt) == ["Before."]
    assert read_by(cast.player2, crypt) == ["And further."]


def test_secrets_follow_the_character_to_a_new_player(cast, crypt):
    cast.result("[private=Isolde]Told.[/private]")
    cast.order(cast.isolde, "[private]Confided.[/private]")
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    cast.isolde.player = cast.stranger
    cast.isolde.save()
    assert read_by(cast.stranger, cast.scene) == ["The gate is shut.", "Told."]
    assert read_by(cast.stranger, crypt) == ["Before."]
    assert read_by(cast.player1, cast.scene) == ["The gate is shut.", "Confided."]
    assert read_by(cast.player1, crypt) == []


def test_a_removed_player_reads_what_a_stranger_reads(cast, crypt):
    cast.result("Open. [private=Isolde]Told.[/private]")
    remove_member(actor=cast.creator, membership=cast.land.memberships.get(user=cast.player1))
    assert read_by(cast.player1, cast.scene) == ["The gate is shut.", "Open."]
    assert read_by(cast.player1, crypt) == []


def test_a_secret_for_someone_outside_the_scene_is_refused(cast, crypt):
    with pytest.raises(ValidationError, match="Bram is not in this private scene"):
        cast.result("[private=Bram]Psst.[/private]", scene=crypt)


def test_a_creator_opens_a_scene_for_some_characters_from_the_page(cast):
    tab = Tab(cast.creator, cast.land.get_absolute_url()).follow("Open a scene")
    tab.submit(
        "Preview", title="Cellar", body="Drip.", is_private="cast", cast=[cast.bram.public_id]
    )
    assert not Scene.objects.filter(title="Cellar").exists()
    tab.submit("Open the scene")
    assert [Tab(p, tab.url).status for p in (cast.player1, cast.player2)] == [404, 200]


def test_a_handout_is_read_whole_when_given_and_not_at_all_when_taken_back(cast):
    handout = open_scene(
        actor=cast.creator,
        land=cast.land,
        kind=Scene.Kind.LORE,
        title="A letter",
        body="Burn this.",
        is_private=True,
    )
    tab = Tab(cast.creator, f"/scenes/{handout.public_id}/manage/").submit("Hand it over")
    assert read_by(cast.player2, handout) == ["Burn this."]
    tab.submit("Take it back")
    assert read_by(cast.player2, handout) == []


def test_a_player_starts_table_talk_and_another_answers(cast):
    tab = Tab(cast.player1, f"/lands/{cast.land.slug}/talk/").follow("Start a thread")
    tab.submit("Start it", title="Holidays", body="Away in May.")
    assert "Enjoy it." in Tab(cast.player2, tab.url).submit("Post", body="Enjoy it.").text
