"""What the panel needs from the Characters' sheets, in a few queries however many act."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from acts.rules.kingdoms.modifiers import Item
from characters.sheets.models import Character, Condition, Skill
from characters.species.models import Trait
from kh_site.dice import Dice
from kh_site.lands.models import Land


class Sheets:
    def __init__(self, land: Land, characters: Sequence[Character]) -> None:
        self.land = land
        self.skills: dict[int, list[Skill]] = defaultdict(list)
        self.conditions: dict[int, list[Item]] = defaultdict(list)
        self._dice: dict[int, dict[int, Dice]] = {}
        for skill in Skill.objects.filter(character__in=characters).select_related("trait"):
            self.skills[skill.character_id].append(skill)
        ailments = Condition.objects.filter(character__in=characters, lifted_at=None)
        for pk, name, value in ailments.values_list("character", "name", "difficulty"):
            self.conditions[pk].append(Item(name, value))

    def dice_of(self, character: Character) -> dict[int, Dice]:
        if character.species_id not in self._dice:
            self._dice[character.species_id] = character.species.dice_by_trait(self.land)
        return self._dice[character.species_id]

    @cached_property
    def traits(self) -> list[Trait]:
        return list(Trait.objects.available_in(self.land))
