from django import template

from characters.sheets.models import Character, Skill
from characters.sheets.reading import stated_values, trait_tree
from kh_site.lands.viewer import Viewer

register = template.Library()


@register.simple_tag
def abilities(character: Character, viewer: Viewer) -> dict[str, object] | None:
    """A Character's Skills and Trait tree, or None for a reader who may not know them."""
    if not character.is_open_to(viewer):
        return None
    land = character.land
    dice = character.species.dice_by_trait(land)
    skills = Skill.objects.visible_to(viewer).filter(character=character).select_related("trait")
    stated = stated_values(viewer, character)
    tree = trait_tree(land, stated)
    sizes = set(dice.values())
    even = sizes.pop() if len(sizes) == 1 else None
    return {
        "is_creator": viewer.runs(land),
        "skills": [(skill, even or dice.get(skill.trait_id or 0)) for skill in skills],
        "has_traits": not even or any(skill.trait_id for skill in skills),
        "untied": [] if even else [skill.name for skill in skills if not skill.trait_id],
        "tree": tree if stated else None,
        "imbalances": [branch.imbalance for branch in tree.walk() if branch.imbalance],
    }
