"""A Creator's choices for one Character's Act, before the roll."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied, ValidationError

from acts.difficulty.uses import Pick
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.rules.kingdoms.modifiers import Item, best_rank, opposition
from acts.rules.kingdoms.rolls import dice_for
from acts.scenes.models import Order
from characters.sheets.models import Character, Skill
from characters.species.models import Trait
from kh_site.dice import Dice

LABEL_LIMIT = 120


@dataclass(frozen=True, kw_only=True)
class Attempt:
    character: Character
    order: Order | None = None
    #: The order's version on the Creator's page, and how many of its Acts were there.
    order_version: int | None = None
    rolls_seen: int | None = None

    #: All that are relevant. With none, or if the best one's Trait has no dice, `trait` picks them.
    skills: Sequence[Skill] = ()
    trait: Trait | None = None
    comes_naturally: bool = False
    strategies: Sequence[Item] = ()
    #: None keeps the mark that the order already has.
    writing: int | None = None
    #: The order's mark on the Creator's page. A `writing` that is the same was left alone.
    writing_seen: int | None = None
    creativity: int = 0
    creation: str = ""
    difficulties: Sequence[Pick] = ()
    conditions: Sequence[Item] = ()
    opponents: Sequence[Item] = ()
    is_contest: bool = False
    #: The other side of a contest, by name.
    foe: str = ""

    def break_down(self, dice_by_trait: Mapping[int, Dice]) -> RollBreakdown:
        """The dice and modifiers, ready to be rolled."""
        if any(skill.character_id != self.character.pk for skill in self.skills):
            raise PermissionDenied("Only a Character’s own Skills count.")
        skills = sorted(self.skills, key=lambda skill: (-skill.rank, skill.name))
        trait = skills[0].trait if skills else self.trait
        if skills and not trait and len(set(dice_by_trait.values())) > 1:
            raise ValidationError(
                f"The dice of the species {self.character.species} differ by Trait, and "
                f"{skills[0].name} has none yet. Set it on {self.character}’s sheet."
            )
        if trait and trait.pk not in dice_by_trait:
            trait = self.trait or trait
        comes_naturally = self.comes_naturally and not skills
        return RollBreakdown(
            dice=dice_for(
                self._sides(trait, dice_by_trait),
                rank=best_rank(skill.rank for skill in skills),
                comes_naturally=comes_naturally,
            ),
            species=self.character.species.name,
            trait=trait.name if trait else "",
            relevant=tuple(Item(skill.name, skill.rank) for skill in skills),
            comes_naturally=comes_naturally,
            strategies=tuple(self.strategies),
            writing=(self.writing or 0) if self.order else 0,
            creativity=self.creativity,
            creation=self.creation if self.creativity else "",
            rulings=tuple(Item(pick.label, pick.value) for pick in self.difficulties),
            from_scene=tuple(pick.label for pick in self.difficulties if pick.from_scene),
            conditions=tuple(self.conditions),
            opponents=tuple(self.opponents),
            is_contest=self.is_contest,
            foe=self.foe,
        )

    def _sides(self, trait: Trait | None, dice_by_trait: Mapping[int, Dice]) -> int:
        if trait and trait.pk in dice_by_trait:
            return dice_by_trait[trait.pk].sides
        sizes = {dice.sides for dice in dice_by_trait.values()}
        if len(sizes) == 1:
            return sizes.pop()
        species = self.character.species
        cause = f"has no dice for {trait} as a whole" if trait else "has different dice by Trait"
        raise ValidationError(
            f"The species {species} {cause}. Choose the Trait that {self.character} uses."
        )


def against(defences: Sequence[Skill]) -> tuple[Item, ...]:
    """The difficulty that an opponent's relevant Skills make. It names nobody, for a reveal."""
    if not defences:
        return ()
    best = max(defences, key=lambda skill: skill.rank)
    return (Item(f"Against {best.name}", opposition(skill.rank for skill in defences)),)


def against_rank(rank: int) -> tuple[Item, ...]:
    return (Item("Opponent’s Rank", opposition([rank])),) if rank else ()
