"""What the panel needs from the Characters' sheets, in a few queries however many act."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import QuerySet

from acts.desk.belongings import conditions_at_desk, standing_conditions
from acts.desk.models import Act
from acts.desk.seat import Seat
from acts.games.skill_chips import ACTS_READ, lately_used
from acts.rules.kingdoms.modifiers import Item
from characters.sheets.models import Character, Skill
from characters.species.models import Species, Trait
from kh_site.dice import Dice
from kh_site.lands.models import Land
from kh_site.prepared import prepared


class Sheets:
    def __init__(
        self, land: Land, characters: Sequence[Character], seat: Seat | None = None
    ) -> None:
        """With a `seat`, the conditions include those that wait for its result."""
        self.land, self._characters, self._seat = land, characters, seat
        self.skills: dict[int, list[Skill]] = defaultdict(list)
        self._dice: dict[int, dict[int, Dice]] = {}
        species = {one.pk: one for one in _species(list({one.species_id for one in characters}))}
        for character in characters:
            character.species = species[character.species_id]
        for skill in _skills(characters):
            self.skills[skill.character_id].append(skill)

    @cached_property
    def conditions(self) -> dict[int, list[Item]]:
        found: dict[int, list[Item]] = defaultdict(list)
        if self._seat:
            for pk, held in conditions_at_desk(self._seat, self._characters).items():
                found[pk] = [Item(c.name, 0 if c.is_down else c.difficulty) for c in held]
        else:
            for pk, name, value in standing_conditions(self._characters):
                found[pk].append(Item(name, value))
        return found

    def dice_of(self, character: Character) -> dict[int, Dice]:
        if character.species_id not in self._dice:
            self._dice[character.species_id] = character.species.dice_by_trait(self.land)
        return self._dice[character.species_id]

    @cached_property
    def traits(self) -> list[Trait]:
        return _traits(self.land)

    @cached_property
    def lately(self) -> dict[int, list[str]]:
        return lately_used(self.land)

    @cached_property
    def defences(self) -> dict[str, list[str]]:
        """By name, the Skills that each has defended with. Only the attacker's Act has them."""
        used: dict[str, list[str]] = defaultdict(list)
        acts = Act.objects.filter(land=self.land).order_by("-pk")
        for foe, met in acts.values_list("details__foe", "details__opponents")[:ACTS_READ]:
            used[str(foe)] += [one["label"].removeprefix("Against ") for one in met or ()]
        return used


@prepared
def _skills(characters: Sequence[Character]) -> QuerySet[Skill]:
    return Skill.objects.filter(character__in=characters).select_related("trait")


@prepared
def _traits(land: Land) -> QuerySet[Trait]:
    return Trait.objects.available_in(land)


@prepared
def _species(ids: list[int]) -> QuerySet[Species]:
    return Species.objects.filter(pk__in=ids)
