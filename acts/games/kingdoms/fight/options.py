"""The ways in which a Character can attack and defend."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from acts.fights.combat import Abilities
from acts.fights.guessing import Option
from acts.games.kingdoms.panel.sheets import Sheets
from characters.sheets.models import Character, Skill
from characters.species.models import Trait
from kh_site.dice import Dice


@dataclass(frozen=True)
class SkillOption(Option):
    """An option, with what its `Attempt` needs."""

    skills: tuple[Skill, ...] = ()
    trait: Trait | None = None
    comes_naturally: bool = False


@dataclass(frozen=True)
class AbilitiesWithDice(Abilities):
    dice: Mapping[int, Dice] = field(default_factory=dict)


def abilities_of(character: Character, sheets: Sheets) -> AbilitiesWithDice:
    dice, skills = sheets.dice_of(character), sheets.skills[character.pk]
    is_even = len(set(dice.values())) == 1
    traits = [] if is_even else [one for one in sheets.traits if one.pk in dice]
    # Body is the likeliest to fight with, and the first is the guess.
    traits.sort(key=lambda one: one.name != "Body")
    attacks = []
    for skill in skills:
        # With no Trait at all it stays on offer, and rolling it says what to set.
        if is_even or skill.trait_id is None or skill.trait_id in dice:
            attacks.append(_with(skill))
        else:
            attacks += [_with(skill, one) for one in traits if one.parent_id == skill.trait_id]
    for key, label, count in [("untrained", "Untrained", 1), ("nature", "By nature", 2)]:
        if is_even:
            sides = next(iter(dice.values())).sides
            attacks.append(
                SkillOption(key, f"{label}, {count}d{sides}", comes_naturally=count == 2)
            )
        attacks += [
            SkillOption(
                f"{key}.{trait.public_id}",
                f"{trait.name}, {count}d{dice[trait.pk].sides}",
                group=label,
                trait=trait,
                comes_naturally=count == 2,
            )
            for trait in traits
        ]
    defences = [*map(_with, skills), SkillOption("none", "No Skill")]
    return AbilitiesWithDice(attacks, defences, dice=dice)


def _with(skill: Skill, trait: Trait | None = None) -> SkillOption:
    """`trait` picks the dice, where the Skill's own has none."""
    key, label = skill.public_id, f"{skill.name} {skill.rank}"
    if trait:
        key, label = f"{key}.{trait.public_id}", f"{label} ({trait.name})"
    return SkillOption(key, label, skill.name, skill.rank, skills=(skill,), trait=trait)
