"""Skills and Trait values."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from characters.sheets.models import MAX_RANK, Character, Skill, TraitValue
from characters.sheets.reading import needs_traits, remembered_traits, trait_tree
from characters.sheets.writes.common import (
    a_name,
    lock,
    open_as_creator,
    record_change,
    record_changes,
    require_room,
)
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.numbers import signed

SKILL_NAME_LIMIT = 60
SKILLS_LIMIT = 100
TRAIT_VALUE_LIMIT = 99


#: A Skill's name, its Rank, and its Trait if one was given.
Learnt = tuple[str, int, Trait | None]


def set_skill(
    *, actor: User, character: Character, name: str, rank: int, trait: Trait | None = None
) -> Skill:
    """Add a Skill, or change the one that has this name in any letter case."""
    return set_skills(actor=actor, land=character.land, skills={character: [(name, rank, trait)]})[
        0
    ]


@transaction.atomic
def set_skills(
    *, actor: User, land: Land, skills: Mapping[Character, Sequence[Learnt]]
) -> list[Skill]:
    """Add or change Skills on several sheets.

    With no Trait given, a Skill keeps its own, or takes the one that its name has in the Land.
    Failing both it has none, which is refused for a species whose dice differ by Trait.
    """
    require_creator(actor, land)
    traits = {trait.pk: trait for trait in Trait.objects.available_in(land)}
    given = {
        a_name(name, SKILL_NAME_LIMIT).casefold(): trait
        for learnt in skills.values()
        for name, _, trait in learnt
        if trait
    }
    if any(trait and trait.pk not in traits for one in skills.values() for _, _, trait in one):
        raise ValidationError({"trait": f"{land} has no such Trait."})
    usual = remembered_traits(land) | given
    stored, history = [], []
    sheets = _locked_skills(land, skills)
    is_tie_needed = cache(lambda species: needs_traits(Species.objects.get(pk=species), land))
    for character, learnt in skills.items():
        held = sheets[character.pk]
        for typed, rank, trait in learnt:
            name = a_name(typed, SKILL_NAME_LIMIT)
            if not 1 <= rank <= MAX_RANK:
                raise ValidationError({"rank": f"A Rank runs from 1 to {MAX_RANK}."})
            if (key := name.casefold()) not in held:
                require_room(held, SKILLS_LIMIT, "Skills")
                held[key] = Skill(character=character)
            skill = held[key]
            trait = trait or traits.get(skill.trait_id or 0) or usual.get(key)
            history += [(character, one) for one in _changes(skill, name, rank, trait)]
            skill.name, skill.rank, skill.trait = name, rank, trait
            stored.append(skill)
        untied = [one for one in stored[len(stored) - len(learnt) :] if one.trait is None]
        if untied and is_tie_needed(character.species_id):
            cause = f"The dice of the species {character.species} depend on it."
            raise ValidationError({"trait": f"Choose a Trait for {untied[0].name}. {cause}"})
    # An upsert, since `bulk_update` would hold the lock four times as long.
    Skill.objects.bulk_create(
        {id(one): one for one in stored}.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["name", "rank", "trait"],
    )
    record_changes(actor, [*history, *_tie_the_rest(land, given)])
    return stored


def _locked_skills(land: Land, characters: Collection[Character]) -> dict[int, dict[str, Skill]]:
    """By Character, and then by folded name."""
    sheets: dict[int, dict[str, Skill]] = {one.pk: {} for one in characters}
    for character in characters:
        if character.land_id != land.pk:
            raise PermissionDenied("That Character is another Land’s.")
        lock(character)
    for skill in Skill.objects.filter(character__in=sheets):
        sheets[skill.character_id][skill.name.casefold()] = skill
    return sheets


def _changes(skill: Skill, name: str, rank: int, trait: Trait | None) -> Iterator[str]:
    if skill.pk is None:
        yield f"{name} learnt at Rank {rank}" + (f" ({trait})" if trait else "")
        return
    if rank != skill.rank:
        yield f"{name} went from Rank {skill.rank} to Rank {rank}"
    if trait and trait.pk != skill.trait_id:
        yield f"{name} tied to {trait}"


def _tie_the_rest(land: Land, given: Mapping[str, Trait]) -> list[tuple[Character, str]]:
    """A Trait is said once: it goes to each Skill of that name in the Land that has none."""
    untied = Skill.objects.filter(character__land=land, trait=None)
    history = []
    for name in set(untied.values_list("name", flat=True)) if given else ():
        if trait := given.get(name.casefold()):
            alike = untied.filter(name=name).select_related("character")
            history += [(one.character, f"{name} tied to {trait}") for one in alike]
            alike.update(trait=trait)
    return history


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
