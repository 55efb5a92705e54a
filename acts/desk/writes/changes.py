"""Writes for the changes to sheets that go out with a result, and that a retraction can undo."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.desk.models import Change
from acts.scenes.models import Post, Scene
from acts.scenes.writes import lock
from acts.scenes.writes.posting import require_open
from characters.sheets.models import Character, Condition, Possession
from characters.sheets.writes import belongings
from characters.sheets.writes.common import a_name, find_named
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator

CHANGES_LIMIT = 200


@transaction.atomic
def stage_change(
    *,
    actor: User,
    scene: Scene,
    character: Character,
    kind: Change.Kind,
    name: str,
    difficulty: int = 0,
) -> Change | None:
    """Add to the actor's next result here, in place of any change to the same thing.

    Returns None if the sheet is already so, as when a condition is noted and then lifted.
    """
    require_creator(actor, scene.land)
    if character.land_id != scene.land_id:
        raise PermissionDenied("That Character belongs to another Land.")
    change = Change(scene=scene, creator=actor, character=character, kind=kind)
    is_condition = change.is_of_condition
    limit = belongings.CONDITION_NAME_LIMIT if is_condition else belongings.POSSESSION_NAME_LIMIT
    change.name = a_name(name, limit)
    change.difficulty = belongings.a_difficulty(difficulty)
    lock(scene)
    require_open(scene)
    for earlier in Change.objects.staged_by(actor, scene).filter(character=character):
        if _is_same_thing(earlier, change):
            earlier.delete()
    if not _would_alter(change, _standing(change)):
        return None
    change.save()
    check_room(actor, scene)
    return change


def check_room(actor: User, scene: Scene) -> None:
    if Change.objects.staged_by(actor, scene).count() > CHANGES_LIMIT:
        raise ValidationError(f"One result carries {CHANGES_LIMIT} changes at most.")


@transaction.atomic
def drop_change(*, actor: User, change: Change) -> None:
    """Take it out of the actor's draft. One that has been published stays."""
    require_creator(actor, change.scene.land)
    lock(change.scene)
    staged = Change.objects.staged_by(actor, change.scene)
    if staged.filter(pk=change.pk).delete()[0] and change.kind == Change.Kind.OPEN:
        staged.filter(prepared=change.prepared).delete()


def change_sheets(actor: User, result: Post, changes: Iterable[Change]) -> None:
    """In the transaction that publishes. Only those that alter a sheet are kept, to be undone."""
    for change in changes:
        standing = _standing(change)
        if not _would_alter(change, standing):
            change.delete()
            continue
        change.difficulty_before = standing.difficulty if isinstance(standing, Condition) else None
        with refused_as(f"Nothing was published. {change}:"):
            _set(actor, change, standing, is_held=change.adds, difficulty=change.difficulty)
        change.creator, change.result = None, result
        change.save()


def sheet_is_as_left(change: Change) -> bool:
    """Whether the sheet is as this change left it."""
    return not _would_alter(change, _standing(change))


def undo_on_sheet(actor: User, change: Change) -> None:
    """Put the sheet back as it was before the result, and the change in the actor's draft."""
    assert change.character is not None
    was_held = change.difficulty_before is not None or change.kind == Change.Kind.TAKE
    with refused_as(f"Nothing was retracted. {change}:"):
        before = change.difficulty_before or 0
        _set(actor, change, _standing(change), is_held=was_held, difficulty=before)
    staged = Change.objects.staged_by(actor, change.scene).filter(character=change.character)
    if any(_is_same_thing(one, change) for one in staged):
        change.delete()
    else:
        change.creator, change.result = actor, None
        change.save()


@contextmanager
def refused_as(lead: str) -> Iterator[None]:
    """A refusal from inside belongs to no field of the form in hand, so it says what it is of."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError(f"{lead} {error.messages[0]}") from error


def _is_same_thing(one: Change, other: Change) -> bool:
    is_alike = one.is_of_condition == other.is_of_condition
    return is_alike and one.name.casefold() == other.name.casefold()


def _standing(change: Change) -> Condition | Possession | None:
    assert change.character is not None
    if change.is_of_condition:
        return find_named(change.name, change.character.conditions.filter(lifted_at=None))
    return find_named(change.name, change.character.possessions.all())


def _would_alter(change: Change, standing: Condition | Possession | None) -> bool:
    if change.adds and isinstance(standing, Condition):
        return standing.difficulty != change.difficulty
    return change.adds == (standing is None)


def _set(
    actor: User,
    change: Change,
    standing: Condition | Possession | None,
    *,
    is_held: bool,
    difficulty: int,
) -> None:
    character, name = change.character, change.name
    assert character is not None
    if is_held and change.is_of_condition:
        belongings.note_condition(
            actor=actor, character=character, name=name, difficulty=difficulty
        )
    elif is_held:
        belongings.give_possession(actor=actor, character=character, name=name)
    elif isinstance(standing, Condition):
        belongings.lift_condition(actor=actor, condition=standing)
    elif standing:
        belongings.take_possession(actor=actor, possession=standing)
