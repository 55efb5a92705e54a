"""Conditions and possessions. Noting one that is already there adds nothing."""

from django.core.exceptions import ValidationError
from django.db import transaction

from characters.sheets.models import Character, Condition, Possession
from characters.sheets.writes.common import (
    a_name,
    find_named,
    open_as_creator,
    record_change,
    require_room,
)
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.numbers import signed

CONDITION_NAME_LIMIT = 80
CONDITIONS_LIMIT = 50
DIFFICULTY_LIMIT = 999
POSSESSION_NAME_LIMIT = 120
POSSESSIONS_LIMIT = 300


def a_difficulty(difficulty: int) -> int:
    if abs(difficulty) > DIFFICULTY_LIMIT:
        cause = f"Give a whole number from −{DIFFICULTY_LIMIT} to {DIFFICULTY_LIMIT}."
        raise ValidationError({"difficulty": cause})
    return difficulty


@transaction.atomic
def note_condition(
    *, actor: User, character: Character, name: str, difficulty: int = 0
) -> Condition:
    """Noting it again sets its difficulty."""
    open_as_creator(actor, character)
    name, difficulty = a_name(name, CONDITION_NAME_LIMIT), a_difficulty(difficulty)
    standing = list(Condition.objects.filter(character=character, lifted_at=None))
    condition = find_named(name, standing)
    if condition is None:
        require_room(standing, CONDITIONS_LIMIT, "conditions")
        condition = Condition.objects.create(character=character, name=name)
        record_change(actor=actor, character=character, summary=f"Condition noted: {name}")
    if condition.difficulty != difficulty:
        condition.difficulty = difficulty
        condition.save(update_fields=["difficulty"])
        summary = f"Difficulty of {condition.name} set to {signed(difficulty)}"
        record_change(actor=actor, character=character, summary=summary, for_creators_only=True)
    return condition


@transaction.atomic
def lift_condition(*, actor: User, condition: Condition) -> None:
    character = condition.character
    open_as_creator(actor, character)
    if Condition.objects.filter(pk=condition.pk, lifted_at=None).update(lifted_at=clock.now()):
        summary = f"Condition lifted: {condition.name}"
        record_change(actor=actor, character=character, summary=summary)
    condition.refresh_from_db(fields=["lifted_at"])


@transaction.atomic
def give_possession(*, actor: User, character: Character, name: str) -> Possession:
    open_as_creator(actor, character)
    name = a_name(name, POSSESSION_NAME_LIMIT)
    held = list(Possession.objects.filter(character=character))
    if possession := find_named(name, held):
        return possession
    require_room(held, POSSESSIONS_LIMIT, "possessions")
    record_change(actor=actor, character=character, summary=f"Gained: {name}")
    return Possession.objects.create(character=character, name=name)


@transaction.atomic
def take_possession(*, actor: User, possession: Possession) -> None:
    character = possession.character
    open_as_creator(actor, character)
    if Possession.objects.filter(pk=possession.pk).delete()[0]:
        record_change(actor=actor, character=character, summary=f"Lost: {possession.name}")
