"""Makes the Characters that a plan calls for, before the first post comes in."""

from itertools import count

from django.db import transaction

from acts.guests.writes import give_to_guest, guests_named
from acts.stories.guessing import roster_of
from acts.stories.models import State, StoryImport
from acts.stories.plan import Access, Cast, PlannedCharacter
from characters.sheets.models import Character
from characters.sheets.names import NAME_LIMIT
from characters.sheets.writes import create_character
from kh_site.lands.viewer import Role
from kh_site.prose.names import fold
from kh_site.write_lock import with_pauses


def wanted_characters(cast: Cast) -> list[PlannedCharacter]:
    """The plan's Characters, without those who are only in scenes that are left out."""
    left_out = scenes_that_are(cast, Access.LEFT_OUT)
    readers = {one.key for key in cast.plan.scenes for one in cast.scene_readers(key)}
    return [
        character
        for character in cast.characters.values()
        if character.key in readers
        or any(name.is_reader or set(name.scenes) - left_out for name in character.names)
        or (character.is_played and character.player)
    ]


def scenes_that_are(cast: Cast, access: Access) -> set[int]:
    scenes = enumerate(cast.outline.scenes)
    return {number for number, scene in scenes if cast.plan.scenes[scene.key].access == access}


def make_characters(story_import: StoryImport) -> None:
    """Each in a transaction of its own. Those made before a kill are found in the plan."""
    cast = story_import.cast
    public = scenes_that_are(cast, Access.OPEN)
    hidden = story_import.land.imported_scenes.filter(scene__is_private=True)
    hidden_keys = set(hidden.values_list("key", flat=True))
    public = {number for number in public if cast.outline.scenes[number].key not in hidden_keys}
    for planned in with_pauses(wanted_characters(cast)):
        if planned.key not in cast.plan.character_ids:
            is_known = any(public.intersection(name.open_in) for name in planned.names)
            _make(story_import, planned, is_known=is_known)
    story_import.refresh_from_db(fields=["plan"])
    vars(story_import).pop("cast", None)


def give_to_player(story_import: StoryImport, character: Character, player: str) -> None:
    by = story_import.run_by
    guests = guests_named(actor=by, land=story_import.land, roles={player: Role.PLAYER})
    give_to_guest(actor=by, character=character, guest=guests[player])


@transaction.atomic
def _make(story_import: StoryImport, planned: PlannedCharacter, *, is_known: bool) -> None:
    story_import.lock("plan")
    ids = story_import.plan["character_ids"]
    if story_import.state != State.WRITING or planned.key in ids:
        return
    land, by = story_import.land, story_import.run_by
    is_mine = planned.is_played and planned.writer == story_import.plan["me"]
    character = create_character(
        actor=by,
        land=land,
        name=_free_name(story_import, planned.name),
        player=by if is_mine else None,
        is_known=is_known,
    )
    if planned.is_played and not is_mine:
        give_to_player(story_import, character, planned.writer)
    story_import.characters.create(character=character, is_new=True)
    ids[planned.key] = character.pk
    story_import.save(update_fields=["plan"])


def _free_name(story_import: StoryImport, name: str) -> str:
    """One who took the name since the preview is not who its secrets were shown to be for."""
    taken = roster_of(story_import.land)
    if fold(name) not in taken:
        return name
    numbered = (f"{name[: NAME_LIMIT - 6]} {number}" for number in count(2))
    return next(one for one in numbered if fold(one) not in taken)
