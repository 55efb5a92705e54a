"""What each Land rules for a situation, and where one Land stands apart.

Another Land is named only through a list that it shares. A follower's override is a bare value.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from django.db.models import F, Q

from acts.difficulty.importing import precedence
from acts.difficulty.matching.units import convert, unit_called
from acts.difficulty.matching.words import likeness_of
from acts.difficulty.models import DifficultyList, Entry, EntryQuerySet
from acts.difficulty.ruling import Ruling
from kh_site.lands.models import Land


@dataclass(frozen=True)
class Verdict:
    """One Land's value for a situation."""

    entry: Entry
    #: None where its unit cannot be converted to the one being compared.
    value: int | None
    is_own: bool
    is_override: bool


@dataclass(frozen=True)
class Comparison:
    #: The ruling that names the situation and the unit.
    subject: Ruling
    quantity: Decimal | None
    verdicts: list[Verdict]

    @property
    def own(self) -> int | None:
        return next((each.value for each in self.verdicts if each.is_own), None)

    @property
    def others(self) -> list[int]:
        return [v.value for v in self.verdicts if not v.is_own and v.value is not None]

    @property
    def gap(self) -> float | None:
        """How much kinder this Land is than the middle of the rest."""
        return self.own - median(self.others) if self.own is not None and self.others else None

    @property
    def overrides(self) -> list[tuple[int, int]]:
        """Each value that followers have put in place of a shared one, and how many have."""
        values = (v.value for v in self.verdicts if v.is_override and v.value is not None)
        return sorted(Counter(values).items())


def shared_entries(land: Land) -> EntryQuerySet:
    """What other Lands of the same game share with this one."""
    lists = DifficultyList.objects.offered_to([land.pk]).filter(land__game=land.game)
    return Entry.objects.released().filter(list__in=lists.exclude(land=land))


def rulings_on(land: Land, situation: str) -> list[Entry]:
    return _by_situation(land, Q(likeness=likeness_of(situation)))[likeness_of(situation)]


def standing(land: Land) -> list[Comparison]:
    """Each situation that this Land and another both rule on, the widest gap first."""
    own = Entry.objects.in_use().filter(land=land).values("likeness")
    theirs = _elsewhere(land).values("likeness")
    groups = _by_situation(land, Q(likeness__in=own) & Q(likeness__in=theirs)).values()
    compared = [each for each in (compare(land, group) for group in groups) if each.gap is not None]
    return sorted(compared, key=lambda each: (-abs(each.gap or 0), each.subject.key))


def subject_of(land: Land, entries: list[Entry]) -> Ruling:
    named = [entry for entry in entries if entry.land_id == land.pk or not entry.origin_id]
    return next((entry for entry in named if entry.per), named[0]).ruling


def compare(land: Land, entries: list[Entry], quantity: Decimal | None = None) -> Comparison:
    subject = subject_of(land, entries)
    if subject.per and quantity is None:
        quantity = Decimal(subject.beyond or 0) + 3 * subject.per
    verdicts = [
        Verdict(
            entry,
            _value(entry.ruling, quantity, subject.unit),
            is_own=entry.land_id == land.pk,
            is_override=entry.land_id != land.pk and entry.origin_id is not None,
        )
        for entry in entries
    ]
    return Comparison(subject, quantity, verdicts)


def _elsewhere(land: Land) -> EntryQuerySet:
    shared = shared_entries(land)
    ours = DifficultyList.objects.offered_to([land.pk]).filter(land__game=land.game)
    overrides = Q(
        is_overridden=True,
        origin__list__in=ours,
        origin__retired_at=None,
        origin__likeness=F("likeness"),
    )
    return Entry.objects.released().exclude(land=land).filter(Q(pk__in=shared) | overrides)


def _by_situation(land: Land, rule: Q) -> dict[str, list[Entry]]:
    """One entry from each Land, this Land's first."""
    own = Entry.objects.in_use().filter(rule, land=land)
    theirs = _elsewhere(land).filter(rule).order_by(F("origin").asc(nulls_first=True), "pk")
    found: dict[str, dict[int, Entry]] = defaultdict(dict)
    for entry in [*sorted(own, key=precedence), *theirs]:
        found[entry.likeness].setdefault(entry.land_id, entry)
    return defaultdict(list, {text: list(each.values()) for text, each in found.items()})


def _value(ruling: Ruling, quantity: Decimal | None, unit: str) -> int | None:
    if not ruling.per:
        return ruling.modifier
    if quantity is None:
        return None
    given, wanted = unit_called(unit), unit_called(ruling.unit)
    if given and wanted:
        converted = convert(quantity, given, wanted)
        return None if converted is None else ruling.value_at(round(converted, 8))
    return ruling.value_at(quantity) if likeness_of(unit) == likeness_of(ruling.unit) else None
