"""Which weapon an attack is made with, when the Creator has not said."""

import re
from collections.abc import Iterable

from acts.games.krendel.models import Action, Item

MELEE = "Melee"
MISSILE = re.compile(
    r"(bow|sling|javelin|dart|arrow|gun|pistol|revolver|rifle|musket)s?\b|\bthrow(ing|n)\b",
    re.IGNORECASE,
)


class InDoubt(Exception):
    """The sheet does not say, so the Creator must."""


def weapon_for(items: Iterable[Item], action: Action, skill: str, power: int) -> Item | None:
    """The best one for the skill. A lone weapon that names no skill serves in a plain Attack.

    It does not serve in Melee if it is named like a bow or a gun.
    """
    if not action.harms:
        return None
    weapons = [item for item in items if item.is_weapon]
    if suited := [weapon for weapon in weapons if weapon.goes_with(skill)]:
        return max(suited, key=lambda weapon: weapon.base_damage)
    if all(weapon.skills for weapon in weapons):
        return None
    is_melee = skill.casefold() == MELEE.casefold()
    may_be_a_spell = action.key != "attack" or (power and not is_melee)
    if may_be_a_spell or len(weapons) > 1 or (is_melee and MISSILE.search(weapons[0].name)):
        raise InDoubt
    return weapons[0]
