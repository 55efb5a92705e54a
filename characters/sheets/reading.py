"""What the pages show of a sheet."""

from collections.abc import Mapping

from characters.sheets import traits
from characters.sheets.models import Character, Condition, Description, Note, Possession, TraitValue
from characters.species.models import Trait
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def trait_tree(land: Land, stated: Mapping[int, int]) -> traits.Branch:
    rows = Trait.objects.available_in(land).values_list("pk", "parent_id", "name")
    return traits.grow(list(rows), stated)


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
