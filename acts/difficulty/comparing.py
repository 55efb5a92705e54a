"""What each Land rules for a situation, and where one Land stands apart.

Another Land is named only through a list that it shares. A follower's override is a bare value.
Lands on other sites, and whoever a list is credited to, are read from this Land's own rows.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from statistics import median

from django.db.models import F, Q, QuerySet

from acts.difficulty.duplicates import other_names
from acts.difficulty.importing import precedence
from acts.difficulty.matching.units import convert, unit_called
from acts.difficulty.matching.words import likeness_of
from acts.difficulty.models import DifficultyList, Entry, EntryQuerySet
from acts.difficulty.ruling import Ruling
from kh_site.lands.models import Land

LANDS_KEPT = 4


@dataclass(frozen=True)
class LandRuling:
    """What one Land rules for a situation."""

    entry: Entry
    ruling: Ruling
    is_own: bool = False
    is_override: bool = False
    #: Whose it is, if that is no Land of this site.
    credit: str = ""

    @property
    def is_only_followed(self) -> bool:
        """It holds in this Land, which has not ruled on it."""
        return self.is_own and self.entry.is_followed and not self.entry.is_overridden


@dataclass(frozen=True)
class Verdict(LandRuling):
    #: None where its unit cannot be converted to the one being compared.
    value: int | None = None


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


@dataclass(frozen=True)
class Standing:
    """The figures of a `Comparison`, without its entries."""

    subject: Ruling
    quantity: Decimal | None
    own: int
    others: list[int]
    gap: float


def shared_entries(land: Land) -> EntryQuerySet:
    """What other Lands of the same game share with this one."""
    lists = _offered(land).filter(is_credited=False).exclude(land=land)
    return Entry.objects.released().filter(list__in=lists)


def rulings_on(land: Land, situation: str) -> list[LandRuling]:
    names, asked = _other_names(land), likeness_of(situation)
    likeness = names.get(asked, asked)
    alike = [likeness, *(theirs for theirs, own in names.items() if own == likeness)]
    return _by_situation(land, Q(likeness__in=alike), names)[likeness]


def standing(land: Land) -> list[Standing]:
    """Each situation that this Land and another both rule on, the widest gap first.

    An entry that it only follows is no ruling of its own, and would always agree with its source.
    The widest gaps can only be found by working out all of them, so the answer is kept for as long
    as nothing that it was read from has changed.
    """
    return _standing(land, _state_of_lists(land), tuple(_other_names(land).items()))


def _state_of_lists(land: Land) -> Hashable:
    """Of the Land's own lists, those offered to it and those that follow them."""
    offered = _offered(land).values("pk")
    lists = DifficultyList.objects.filter(Q(land=land) | Q(pk__in=offered) | Q(source__in=offered))
    facts = ["stamp", "is_credited", "credit", "source", "remote", "source_key", "lasting_id"]
    marked = lists.annotate(is_offered=Q(pk__in=offered)).order_by("pk")
    return tuple(marked.values_list("pk", "is_offered", *facts))


@lru_cache(LANDS_KEPT)
def _standing(land: Land, state: Hashable, pairs: tuple[tuple[str, str], ...]) -> list[Standing]:
    own = _ruled(land).values("likeness")
    theirs = (_elsewhere(land) | _outside(land)).values("likeness")
    names = dict(pairs)
    in_common = Q(likeness__in=own) & Q(likeness__in=theirs)
    renamed = Q(likeness__in={*names, *names.values()})
    groups = _by_situation(land, in_common | renamed, names).values()
    ruled = (group for group in groups if not any(each.is_only_followed for each in group))
    compared = [
        Standing(each.subject, each.quantity, each.own or 0, each.others, gap)
        for each in map(compare, ruled)
        if (gap := each.gap) is not None
    ]
    return sorted(compared, key=lambda each: (-abs(each.gap), each.subject.key))


def subject_of(rulings: list[LandRuling]) -> Ruling:
    named = [each.ruling for each in rulings if not each.is_override]
    return next((ruling for ruling in named if ruling.per), named[0])


def compare(rulings: list[LandRuling], quantity: Decimal | None = None) -> Comparison:
    subject = subject_of(rulings)
    if subject.per and quantity is None:
        quantity = Decimal(subject.beyond or 0) + 3 * subject.per
    verdicts = [
        Verdict(**vars(each), value=_value(each.ruling, quantity, subject.unit)) for each in rulings
    ]
    return Comparison(subject, quantity, verdicts)


def _offered(land: Land) -> QuerySet[DifficultyList]:
    return DifficultyList.objects.offered_to([land.pk]).filter(land__game=land.game)


def _own(land: Land) -> EntryQuerySet:
    return Entry.objects.in_use().filter(land=land, list__is_credited=False)


def _ruled(land: Land) -> EntryQuerySet:
    return _own(land).exclude(pk__in=_own(land).borrowed())


def _elsewhere(land: Land) -> EntryQuerySet:
    overrides = Q(
        is_overridden=True,
        origin__list__in=_offered(land).filter(Q(is_credited=False) | Q(land=land)),
        origin__retired_at=None,
        origin__likeness=F("likeness"),
    )
    shared = Q(pk__in=shared_entries(land))
    return Entry.objects.released().exclude(land=land).filter(shared | overrides)


def _outside(land: Land) -> EntryQuerySet:
    """This Land's rows that hold the ruling of another site's Land, or of a credited file."""
    lists = DifficultyList.objects.filter(land=land)
    # A link to a list that is in the library too is drawn once.
    linked = lists.exclude(remote=None).exclude(source_key__in=_offered(land).values("lasting_id"))
    followed = Q(list__in=linked, is_followed=True, theirs__is_retired=False)
    stands = Q(retired_at=None) | Q(merged_into__isnull=False)
    credited = Q(list__in=lists.filter(is_credited=True)) & stands
    return Entry.objects.filter(followed | credited, land=land)


def _other_names(land: Land) -> dict[str, str]:
    """What others call this Land's situations. What a Creator has said outranks the model."""
    guessed = other_names(_ruled(land), shared_entries(land) | _outside(land))
    known = _known_names(land)
    return guessed | {theirs: guessed.get(own, own) for theirs, own in known.items()}


def _known_names(land: Land) -> dict[str, str]:
    """The names that this Land has merged into another, or reworded in an override."""
    merged = Entry.objects.filter(
        land=land, merged_into__isnull=False, merged_into__retired_at=None
    )
    reworded = _own(land).filter(is_overridden=True)
    pairs = [
        *merged.order_by("pk").values_list("likeness", "merged_into__likeness"),
        # The source may have renamed it since.
        *merged.order_by("pk").values_list("origin__likeness", "merged_into__likeness"),
        *reworded.order_by("pk").values_list("origin__likeness", "likeness"),
    ]
    names = {theirs: own for theirs, own in pairs if theirs and theirs != own}
    # A name that the Land still rules under is a situation of its own.
    kept = {*names.values(), *_ruled(land).values_list("likeness", flat=True)} if names else set()
    return {theirs: own for theirs, own in names.items() if theirs not in kept}


def _by_situation(land: Land, rule: Q, names: dict[str, str]) -> dict[str, list[LandRuling]]:
    """One ruling from each Land, this Land's first. One under another name is its last choice."""
    rulings: list[tuple[int | str, LandRuling]] = []
    for entry in sorted(_own(land).filter(rule), key=precedence):
        rulings.append((land.pk, LandRuling(entry, entry.ruling, is_own=True)))
    for entry in _elsewhere(land).filter(rule).order_by("is_followed", "pk"):
        theirs = LandRuling(entry, entry.ruling, is_override=entry.is_followed)
        rulings.append((entry.land_id, theirs))
    credits = dict(land.difficulty_lists.values_list("pk", "credit"))
    for entry in _outside(land).filter(rule).order_by("pk"):
        ruling = entry.their_ruling if entry.is_followed else entry.ruling
        theirs = LandRuling(entry, ruling, credit=credits[entry.list_id])
        rulings.append((theirs.credit, theirs))
    found: dict[str, dict[int | str, LandRuling]] = defaultdict(dict)
    for whose, each in sorted(rulings, key=lambda pair: pair[1].entry.likeness in names):
        found[names.get(each.entry.likeness, each.entry.likeness)].setdefault(whose, each)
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
