"""What the pages show of a sheet."""

from collections.abc import Mapping

from django.db.models import Max

from characters.sheets import traits
from characters.sheets.models import (
    Character,
    Condition,
    Description,
    Note,
    Possession,
    Skill,
    TraitValue,
)
from characters.species.models import Species, Trait
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def trait_tree(land: Land, stated: Mapping[int, int]) -> traits.Branch:
    rows = Trait.objects.available_in(land).values_list("pk", "parent_id", "name")
    return traits.grow(list(rows), stated)


def needs_traits(species: Species, land: Land) -> bool:
    """Whether its dice differ by Trait, so that a Skill cannot be rolled without one."""
    return len(set(species.dice_by_trait(land).values())) > 1


def remembered_traits(land: Land) -> dict[str, Trait]:
    """By each Skill's casefolded name, the Trait of its latest learner. Throwaways count last."""
    by_id = {trait.pk: trait for trait in Trait.objects.available_in(land)}
    tied = Skill.objects.filter(character__land=land, trait__isnull=False)
    kinds = tied.values_list("name", "trait", "character__is_throwaway").annotate(last=Max("pk"))
    return {
        name.casefold(): by_id[trait]
        for name, trait, _, _ in kinds.order_by("-character__is_throwaway", "last")
    }


def untied_skills(character: Character) -> list[Skill]:
    """Those that cannot be rolled until they are given a Trait."""
    untied = list(Skill.objects.filter(character=character, trait=None))
    return untied if untied and needs_traits(character.species, character.land) else []


def stated_values(viewer: Viewer, character: Character) -> dict[int, int]:
    rows = TraitValue.objects.visible_to(viewer).filter(character=character)
    return dict(rows.values_list("trait_id", "value"))


def sheet_for(viewer: Viewer, character: Character) -> dict[str, object]:
    """The parts that every game's sheet has."""
    notes = list(Note.objects.visible_to(viewer).filter(character=character).exclude(source=""))
    conditions = Condition.objects.visible_to(viewer).filter(lifted_at=None)
    return {
        "description": Description.objects.visible_to(viewer).filter(character=character).first(),
        "own_note": next((note for note in notes if note.owner_id), None),
        "creators_note": next((note for note in notes if not note.owner_id), None),
        "conditions": conditions.filter(character=character),
        "possessions": Possession.objects.visible_to(viewer).filter(character=character),
    }
