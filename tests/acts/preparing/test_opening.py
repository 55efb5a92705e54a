import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.preparing.writes import open_prepared, save_prepared
from acts.scenes.models import Scene
from acts.scenes.reading import cast_for
from characters.sheets import writes as sheets
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import remove_member


def prepare(cast, /, **fields):
    fields = {"title": "The Crypt", "body": "It is dark."} | fields
    return save_prepared(actor=cast.creator, land=cast.land, **fields)


def test_it_opens_once_as_it_was_seen_and_an_unmet_npc_stays_unmet(cast):
    quill = sheets.create_character(
        actor=cast.creator, land=cast.land, name="Quill", is_known=False
    )
    fields = {"cast": [cast.isolde, quill], "is_private": True, "adventure": "Under the Salt"}
    prepared = prepare(cast, notes="Quill lies.", **fields)
    with pytest.raises(PermissionDenied):
        open_prepared(actor=cast.player1, prepared=prepared)
    with pytest.raises(ValidationError, match="changed after you saw it"):
        open_prepared(actor=cast.creator, prepared=prepared, version=0)
    second_tab = type(prepared).objects.get()
    scene = open_prepared(actor=cast.creator, prepared=prepared, cast=[cast.bram], version=1)
    assert (scene.is_private, scene.group, scene.preparation.notes) == (
        True,
        "Under the Salt",
        "Quill lies.",
    )
    assert cast_for(Viewer(cast.creator), scene) == [cast.bram, cast.isolde, quill]
    assert cast_for(Viewer(cast.player1), scene) == [cast.bram, cast.isolde]
    with pytest.raises(ValidationError, match="already been opened"):
        open_prepared(actor=cast.creator, prepared=second_tab)
    assert Scene.objects.count() == 2


def rename(cast, character, name):
    sheets.revise_character(actor=cast.creator, character=character, name=name)


GONE = {
    "Bram, who has retired": lambda cast: sheets.retire_character(
        actor=cast.creator, character=cast.bram
    ),
    "Bram, whose Player has left": lambda cast: remove_member(
        actor=cast.creator, membership=cast.player2.memberships.get()
    ),
    "for Bram, and would now go to no Player": lambda cast: sheets.hand_over_character(
        actor=cast.creator, character=cast.bram, player=None
    ),
    "No Character here is called “Bram”": lambda cast: rename(cast, cast.bram, "Odo"),
    "for Bram, and would now go to Bram Junior": lambda cast: (
        rename(cast, cast.bram, "Odo"),
        rename(cast, cast.isolde, "Bram Junior"),
    ),
}


@pytest.mark.parametrize("cause", GONE)
def test_a_secret_for_someone_who_has_left_stops_the_opening(cast, cause):
    body = "Dark. [private=Bram]You know this place.[/private]"
    prepared = prepare(cast, body=body)
    GONE[cause](cast)
    # Saving its notes must not give the secret a new reader.
    prepare(cast, body=body, notes="Later.", prepared=prepared)
    with pytest.raises(ValidationError, match=cause):
        open_prepared(actor=cast.creator, prepared=prepared)
    assert Scene.objects.count() == 1
    prepare(cast, prepared=prepared)
    assert open_prepared(actor=cast.creator, prepared=prepared).posts.count() == 1
