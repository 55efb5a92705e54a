"""The Skills and targets that a fight's table starts from. The Creator can change each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kh_site.prose.names import fold

# The beginnings or ends of words in the names of Skills.
CLOSE = tuple(
    """
    axe blade boathook box brawl claw club combat cudgel cutlass dagger duel fenc fight fist flail
    glaive grappl halberd hammer harpoon knife knives lance mace martial melee pike polearm rapier
    sabre saber scimitar spear staff staves sword trident unarmed weapon whip wrestl
    """.split()  # noqa: SIM905
)
ATTACK_ONLY = tuple(
    """
    archer attack bite biting bow dart gun javelin kick marksman musket pistol ranged rifle shoot
    sling sorcer spell throw
    """.split()  # noqa: SIM905
)
DEFENCE_ONLY = ("block", "buckler", "defen", "dodg", "evad", "evasion", "parr", "shield")
#: Words of an order that stand for a Skill without naming it.
ALSO_MEANT_BY = {
    "archer": ("arrow", "bow", "shoot"),
    "bow": ("arrow", "shoot"),
    "brawl": ("fist", "kick", "punch"),
    "unarmed": ("fist", "kick", "punch"),
    "wrestl": ("grappl", "tackle"),
}


@dataclass(frozen=True)
class Option:
    """One way to attack or to defend. `skill` is blank where none is used."""

    key: str
    label: str
    skill: str = ""
    rank: int = 0
    #: The heading that it stands under in its menu.
    group: str = ""


def option_called(key: str | None, options: Sequence[Option]) -> Option | None:
    return next((one for one in options if one.key == key), None)


def attack_named(options: Sequence[Option], order: str) -> Option | None:
    """The best of the fighting Skills that an order speaks of."""
    text = _spaced(order)
    return _best(one for one in options if _is_named(_stems(one, CLOSE + ATTACK_ONLY), text))


def likely_attack(options: Sequence[Option], order: str, *, is_made_to_fight: bool) -> Option:
    """With no likely Skill it is the first option that uses none."""
    others = (one for one in options if is_made_to_fight and not _stems(one, DEFENCE_ONLY))
    return (
        attack_named(options, order)
        or _best(one for one in options if _stems(one, CLOSE + ATTACK_ONLY))
        or _best(others)
        or _unskilled(options)
    )


def likely_defence(options: Sequence[Option], attack: Option, *, is_made_to_fight: bool) -> Option:
    """The better of a Skill for defence and the weapon in hand, unless that only attacks."""
    in_hand = _stems(attack, CLOSE) or (is_made_to_fight and not _stems(attack, ATTACK_ONLY))
    return _best(
        one
        for one in options
        if _stems(one, DEFENCE_ONLY) or (in_hand and one.skill == attack.skill)
    ) or _unskilled(options)


def target_named(names: Mapping[int, str], order: str) -> int | None:
    """The first of these fighters that an order names."""
    text = _spaced(order)
    places = [(text.find(_spaced(name)), -len(name), pk) for pk, name in names.items()]
    return next((pk for place, _, pk in sorted(places) if place >= 0), None)


def spread(chosen: Mapping[int, int], foes_of: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """Adds a target for each key of `foes_of`: the least attacked, and their attacker if tied."""
    targets = dict(chosen)
    attacked = Counter(targets.values())
    for fighter, foes in foes_of.items():
        if foes:
            ranked = {foe: (attacked[foe], targets.get(foe) != fighter) for foe in foes}
            targets[fighter] = min(foes, key=ranked.__getitem__)
            attacked[targets[fighter]] += 1
    return targets


def _stems(option: Option, known: tuple[str, ...]) -> tuple[str, ...]:
    return _stems_in(option.skill, known)


@lru_cache(2_000)
def _stems_in(skill: str, known: tuple[str, ...]) -> tuple[str, ...]:
    words = fold(skill).split()
    return tuple(
        stem for stem in known if any(w.startswith(stem) or w.endswith(stem) for w in words)
    )


@lru_cache(100)  # each order and name is read several times for one table
def _spaced(text: str) -> str:
    return f" {fold(text)} "


def _is_named(stems: tuple[str, ...], text: str) -> bool:
    wanted = (*stems, *(other for stem in stems for other in ALSO_MEANT_BY.get(stem, ())))
    return any(f" {start}" in text for start in wanted) or any(f"{end} " in text for end in stems)


def _best(options: Iterable[Option]) -> Option | None:
    return max((one for one in options if one.skill), key=lambda one: one.rank, default=None)


def _unskilled(options: Sequence[Option]) -> Option:
    return next((one for one in options if not one.skill), options[0])
