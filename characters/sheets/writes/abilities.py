"""Skills and Trait values."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction

from characters.sheets.models import MAX_RANK, Character, Skill, TraitValue
from characters.sheets.reading import trait_tree
from characters.sheets.writes.common import (
    a_name,
    find_named,
    open_as_creator,
    record_change,
    require_room,
)
from characters.species.models import Trait
from kh_site.accounts.models import User
from kh_site.numbers import signed

SKILL_NAME_LIMIT = 60
SKILLS_LIMIT = 100
TRAIT_VALUE_LIMIT = 99


@transaction.atomic
def set_skill(*, actor: User, character: Character, name: str, rank: int, trait: Trait) -> Skill:
    """Add a Skill, or change the one that has this name in any letter case."""
    open_as_creator(actor, character)
    name = a_name(name, SKILL_NAME_LIMIT)
    if not 1 <= rank <= MAX_RANK:
        raise ValidationError({"rank": f"A Rank runs from 1 to {MAX_RANK}."})
    if not Trait.objects.available_in(character.land).filter(pk=trait.pk).exists():
        raise ValidationError({"trait": f"{character.land} has no such Trait."})
    skills = list(Skill.objects.filter(character=character))
    skill = find_named(name, skills)
    if skill is None:
        require_room(skills, SKILLS_LIMIT, "Skills")
        skill, changes = Skill(character=character), [f"{name} learnt at Rank {rank} ({trait})"]
    else:
        changes = [
            summary
            for changed, summary in [
                (rank != skill.rank, f"{name} went from Rank {skill.rank} to Rank {rank}"),
                (trait.pk != skill.trait_id, f"{name} tied to {trait}"),
            ]
            if changed
        ]
    skill.name, skill.rank, skill.trait = name, rank, trait
    skill.save()
    for summary in changes:
        record_change(actor=actor, character=character, summary=summary)
    return skill


@transaction.atomic
def remove_skill(*, actor: User, skill: Skill) -> None:
    """Past Acts keep their own copy of it."""
    open_as_creator(actor, skill.character)
    if Skill.objects.filter(pk=skill.pk).delete()[0]:
        summary = f"{skill.name} taken off the sheet, at Rank {skill.rank}"
        record_change(actor=actor, character=skill.character, summary=summary)


@transaction.atomic
def set_trait_values(*, actor: User, character: Character, values: Mapping[int, int]) -> None:
    """Replace all the stated values, given by Trait id. A refusal is keyed "trait-<id>"."""
    open_as_creator(actor, character)
    branches = list(trait_tree(character.land, values).walk())
    if values.keys() - {branch.id for branch in branches}:
        raise ValidationError(f"{character.land} has no such Trait.")
    if any(abs(value) > TRAIT_VALUE_LIMIT for value in values.values()):
        raise ValidationError(f"A value runs from −{TRAIT_VALUE_LIMIT} to {TRAIT_VALUE_LIMIT}.")
    if faults := {
        f"trait-{branch.id}": fault for branch in branches if (fault := branch.imbalance)
    }:
        raise ValidationError(faults)
    stated = TraitValue.objects.filter(character=character)
    before = dict(stated.values_list("trait_id", "value"))
    changes = [
        f"{branch.name} {signed(branch.value) if branch.is_stated else 'as its parent'}"
        for branch in branches
        if before.get(branch.id) != values.get(branch.id)
    ]
    if changes:
        stated.delete()
        TraitValue.objects.bulk_create(
            TraitValue(character=character, trait_id=pk, value=value)
            for pk, value in values.items()
        )
        record_change(actor=actor, character=character, summary=f"Traits: {', '.join(changes)}")
