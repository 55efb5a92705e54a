"""Finds a Land's entries for the panel, in a few queries however many there are."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import Lock

from django.db.models import QuerySet

from acts.difficulty.matching.index import Index
from acts.difficulty.matching.learning import Lesson
from acts.difficulty.matching.suggest import Suggestion, suggest
from acts.difficulty.matching.type_ahead import look_up
from acts.difficulty.models import DifficultyList, Entry, Use
from acts.difficulty.ruling import Ruling
from acts.meaning.stored import entry_scores
from kh_site.lands.models import Land
from kh_site.prepared import prepared

#: How many entries a process keeps indexed, over all Lands.
INDEXED_ENTRIES = 40_000
LESSONS = 400
MOST_USED_READ = 10
ORDERS_KEPT = 64

#: Each list's id, and the stamp of its last change.
Stamps = tuple[tuple[int, str], ...]

_indexes: OrderedDict[int, tuple[str, Index]] = OrderedDict()
_guard = Lock()


@dataclass(frozen=True)
class Suggested:
    entry: Entry
    #: For its quantity box: "16", or "5 metres" where that is still to be converted.
    quantity: str


class Finder:
    def __init__(self, land: Land) -> None:
        self.land = land

    def suggest(self, text: str) -> list[Suggested]:
        if not text.strip() or not self._lists:
            return []
        near = entry_scores(text, (stamp for _, stamp in self._lists))
        found = _suggested(self._lists, text, tuple(_lessons(self.land)), near)
        entries = self._fetch([each.id for each in found])
        return [Suggested(entries[each.id], each.quantity) for each in found if each.id in entries]

    def look_up(self, query: str, limit: int) -> list[Entry]:
        ids = look_up(_indexes_of(self._lists), query, limit) if query else []
        entries = self._fetch(ids)
        return [entries[pk] for pk in ids if pk in entries]

    def most_used(self) -> list[Entry]:
        return _most_used(self.land)

    def _fetch(self, ids: list[int]) -> dict[int, Entry]:
        return {entry.pk: entry for entry in _entries(ids)} if ids else {}

    @cached_property
    def _lists(self) -> Stamps:
        return tuple(_stamps(self.land))


@lru_cache(ORDERS_KEPT)
def _suggested(
    lists: Stamps,
    text: str,
    lessons: tuple[Lesson, ...],
    near: tuple[tuple[int, float], ...] | None,
) -> list[Suggestion]:
    """The desk draws one order many times. A changed list or a new lesson is a new question."""
    return suggest(_indexes_of(lists), text, lessons, dict(near or ()))


def _indexes_of(lists: Stamps) -> list[Index]:
    return [_index(*row) for row in lists]


@prepared
def _stamps(land: Land) -> QuerySet[DifficultyList, tuple[int, str]]:
    return DifficultyList.objects.filter(land=land).values_list("pk", "stamp")


@prepared
def _lessons(land: Land) -> QuerySet[Use, Lesson]:
    uses = Use.objects.filter(land=land).exclude(terms="")
    return uses.values_list("entry_id", "terms", "order__post__character__name")[:LESSONS]


@prepared
def _entries(ids: list[int]) -> QuerySet[Entry]:
    return Entry.objects.filter(pk__in=ids).select_related("list")


@prepared
def _most_used(land: Land) -> QuerySet[Entry]:
    used = Entry.objects.in_use().filter(land=land, use_count__gt=0)
    return used.select_related("list").order_by("-use_count", "pk")[:MOST_USED_READ]


def _index(pk: int, stamp: str) -> Index:
    with _guard:
        if pk in _indexes and _indexes[pk][0] == stamp:
            _indexes.move_to_end(pk)
            return _indexes[pk][1]
    rows = Entry.objects.in_use().filter(list=pk).order_by("pk")
    index = {
        entry: Ruling(situation, 0, per, unit, category=category, keywords=keywords)
        for entry, situation, per, unit, category, keywords in rows.values_list(
            "pk", "situation", "per", "unit", "category", "keywords"
        )
    }
    built = Index(index, set(rows.borrowed().values_list("pk", flat=True)))
    with _guard:
        _indexes[pk] = (stamp, built)
        _indexes.move_to_end(pk)
        while sum(len(each) for _, each in _indexes.values()) > INDEXED_ENTRIES + len(built):
            _indexes.popitem(last=False)
    return built
