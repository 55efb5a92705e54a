"""A Character's Skills in a panel: the likely and lately used first, and the rest folded away."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from acts.desk.models import Act
from acts.difficulty.matching.skills import skills_in
from acts.meaning.stored import skill_scores
from kh_site.lands.models import Land
from kh_site.prepared import prepared

#: So few are all shown: the likely first, and the rest in the sheet's order.
FEW = 5
FIRST = 4
LIKELY = 3
#: "Lately" is this many of the Land's Acts.
ACTS_READ = 300


class Chip(NamedTuple):
    id: str
    value: str
    name: str
    number: str
    is_ticked: bool
    #: Its Trait has no dice, so ticking it does not settle which are rolled.
    needs_trait: bool = False
    is_likely: bool = False


class SkillChips(NamedTuple):
    """What `_skill_chips.html` shows, in plain values that a fragment can be remembered by."""

    first: tuple[Chip, ...]
    rest: tuple[Chip, ...]


def arrange(chips: Sequence[Chip], text: str, lately: Callable[[], Sequence[str]]) -> SkillChips:
    """Order and mark them for an order's text. It ticks none, and hides none that is ticked."""
    names = tuple(chip.name for chip in chips)
    likely = skills_in(text, names, skill_scores(text, names))[:LIKELY]
    chips = [chip._replace(is_likely=chip.name in likely) for chip in chips]
    if len(chips) <= FEW:
        chips.sort(key=lambda chip: likely.index(chip.name) if chip.is_likely else LIKELY)
        return SkillChips(tuple(chips), ())
    by_name = {chip.name: chip for chip in chips}
    ranked = dict.fromkeys([*likely, *lately(), *names])
    first = [by_name[name] for name in ranked if name in by_name][:FIRST]
    first += [chip for chip in chips if chip.is_ticked and chip not in first]
    rest = sorted((chip for chip in chips if chip not in first), key=lambda c: c.name.casefold())
    return SkillChips(tuple(first), tuple(rest))


def lately_used(land: Land) -> dict[int, list[str]]:
    """The Skills that each Character has rolled, latest first."""
    used = defaultdict(list)
    for character, skill in _latest(land):
        used[character].append(skill)
    return used


@prepared
def _latest(land: Land) -> QuerySet[Act, tuple[int, str]]:
    acts = Act.objects.filter(land=land).order_by("-pk")
    return acts.values_list("character", "skill")[:ACTS_READ]
