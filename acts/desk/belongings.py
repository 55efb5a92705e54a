"""Conditions and possessions as a Creator's desk has them: with their unpublished changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from acts.desk.models import DOWN, Change
from acts.desk.seat import Seat
from characters.sheets.models import Character, Condition
from kh_site.prepared import prepared


class Held(NamedTuple):
    """A condition or a possession."""

    name: str
    difficulty: int = 0
    #: Whether it comes, or takes this difficulty, only with the result.
    is_staged: bool = False

    @property
    def is_down(self) -> bool:
        return self.name.casefold() == DOWN.casefold()


def conditions_at_desk(seat: Seat, characters: Sequence[Character]) -> dict[int, list[Held]]:
    """By Character's id, in one query."""
    standing: dict[int, list[Held]] = defaultdict(list)
    for pk, name, difficulty in standing_conditions(characters):
        standing[pk].append(Held(name, difficulty))
    for one in characters:
        changes = (c for c in seat.changes if c.character_id == one.pk and c.is_of_condition)
        standing[one.pk] = _changed(standing[one.pk], changes)
    return standing


def possessions_at_desk(seat: Seat, character: Character) -> list[Held]:
    own = (one for one in seat.changes if one.character == character and one.is_of_sheet)
    changes = (one for one in own if not one.is_of_condition)
    return _changed([Held(one.name) for one in character.possessions.all()], changes)


def _changed(standing: list[Held], changes: Iterable[Change]) -> list[Held]:
    held = {one.name.casefold(): one for one in standing}
    for change in changes:
        if change.adds:
            held[change.name.casefold()] = Held(change.name, change.difficulty, is_staged=True)
        else:
            held.pop(change.name.casefold(), None)
    return list(held.values())


@prepared
def standing_conditions(
    characters: Sequence[Character],
) -> QuerySet[Condition, tuple[int, str, int]]:
    standing = Condition.objects.filter(character__in=characters, lifted_at=None)
    return standing.values_list("character", "name", "difficulty")
