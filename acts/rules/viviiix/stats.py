"""The three levels of stats, and how an Unknown Stat grows."""

from collections.abc import Mapping

LEAST_STAT, MOST_STAT = 1, 10
MOST_SKILL = 10

#: Each Known Stat, with the two Unknown Stats under it. A Land may call them by other names.
STATS = {
    "build": ("vigor", "endurance"),
    "control": ("accuracy", "agility"),
    "intellect": ("erudition", "reasoning"),
    "empathy": ("presence", "insight"),
}
KNOWN_ABOVE = {unknown: known for known, pair in STATS.items() for unknown in pair}
NEVER_GROW = frozenset({"reasoning", "presence"})


def above_their_known(known: Mapping[str, int], unknown: Mapping[str, int]) -> list[str]:
    """The Unknown Stats that break the rule of never standing above their Known Stat."""
    return [stat for stat, value in unknown.items() if value > known[KNOWN_ABOVE[stat]]]


def can_grow(stat: str, known: Mapping[str, int], unknown: Mapping[str, int]) -> bool:
    return stat not in NEVER_GROW and unknown[stat] < known[KNOWN_ABOVE[stat]]


def due_to_grow(
    known: Mapping[str, int], unknown: Mapping[str, int], uses: Mapping[str, int], after: int
) -> list[str]:
    return [s for s in KNOWN_ABOVE if uses.get(s, 0) >= after and can_grow(s, known, unknown)]
