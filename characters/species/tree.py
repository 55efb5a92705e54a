"""A Land's Trait tree, and how dice are inherited down it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from characters.species.models import Trait
from kh_site.dice import Dice
from kh_site.lands.models import Land

NAME_LIMIT = 40
MAX_TRAITS = 200
MAX_DEPTH = 7
TRUNK = ("Body", "Mind", "Psyche")
INCOMPLETE = "A species needs dice at Gestalt, or at all of Body, Mind and Psyche."


@dataclass(frozen=True)
class Branch:
    """One Trait of one species."""

    trait: Trait
    depth: int
    sides: int | None
    #: The Trait whose dice it rolls: itself, an ancestor, or none.
    giver: Trait | None

    @property
    def is_own(self) -> bool:
        return self.giver == self.trait


class Tree:
    def __init__(self, land: Land) -> None:
        self.land = land
        self.traits = {trait.pk: trait for trait in Trait.objects.available_in(land)}

    def named(self, name: str) -> Trait | None:
        folded = name.casefold()
        return next((t for t in self.traits.values() if t.name.casefold() == folded), None)

    def lineage(self, trait: Trait) -> list[Trait]:
        """From Gestalt down to the Trait."""
        above = self.lineage(self.traits[trait.parent_id]) if trait.parent_id else []
        return [*above, trait]

    def needed_for(self, sides: Mapping[int, int]) -> set[int]:
        """The Traits that have these dice, and all above them."""
        return {above.pk for pk in sides for above in self.lineage(self.traits[pk])}

    def covers(self, sides: Mapping[int, int]) -> bool:
        names = {self.traits[pk].name for pk in sides if self.traits[pk].land_id is None}
        return "Gestalt" in names or names >= set(TRUNK)

    def branches(self, sides: Mapping[int, int]) -> list[Branch]:
        """Every Trait, each before its children."""
        children = defaultdict(list)
        for trait in self.traits.values():
            children[trait.parent_id].append(trait)

        def below(parent: int | None, depth: int, above: Trait | None) -> Iterator[Branch]:
            for trait in children[parent]:
                giver = trait if trait.pk in sides else above
                yield Branch(trait, depth, sides[giver.pk] if giver else None, giver)
                yield from below(trait.pk, depth + 1, giver)

        return list(below(None, 0, None))

    def summary(self, sides: Mapping[int, int]) -> list[str]:
        return [f"{each.trait} 2d{each.sides}" for each in self.branches(sides) if each.is_own]


def read_sides(text: str) -> int:
    """Read "2d13", or "d13" or "13" for the same. Raises ValueError, saying what is allowed."""
    typed = text.strip().removesuffix(".0")
    try:
        dice = Dice.read(f"2d{typed}" if typed.isdigit() else typed)
    except ValueError:
        dice = None
    if not dice or dice.bonus or (dice.count != 2 and typed[0] not in "dD"):
        raise ValueError("Give two dice of 2 to 1000 sides, such as 2d13.")
    return dice.sides
