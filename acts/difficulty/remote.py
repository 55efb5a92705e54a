"""A difficulty list as it crosses between sites."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django.http import QueryDict
from django.template.defaultfilters import pluralize

from acts.difficulty import following
from acts.difficulty.browsing import MAX_WORDS, PAGE_SIZE
from acts.difficulty.exchange import COLUMNS
from acts.difficulty.exporting import export_of
from acts.difficulty.following import Mirroring, SourceEntry
from acts.difficulty.models import DifficultyList, Entry, EntryChange, EntryQuerySet
from acts.difficulty.ruling import MAX_ENTRIES, Ruling, key_of
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.numbers import read_amount, read_whole
from kh_site.sharing.documents import Document, Item, id_for, id_in, line_in, text_in
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.writing import Lines
from kh_site.sharing.kinds import Exchange
from kh_site.unlocked import unlocked
from kh_site.web.paging import paged

#: A change waits if it retires this many entries, or more than one and over a third of them.
MANY = 50
#: What another site can make a list hold, counting its retired entries and the notes of changes.
MOST_ROWS = 2 * MAX_ENTRIES
CHANGES_KEPT = 5 * MAX_ENTRIES

#: A follower's id and stamp, or None if it has no entries. Unlocked work is redone if it changes.
State = tuple[int, str] | None


@dataclass(frozen=True)
class Contents:
    entries: list[SourceEntry]
    withdrawn: set[str]


class ListExchange(Exchange[DifficultyList, Contents]):
    columns = COLUMNS

    def contents_of(self, work: DifficultyList) -> Contents:
        entries = work.entries.released().order_by("pk")
        here = work.entries.filter(is_held=False).values_list("lasting_id", flat=True)
        return Contents(
            [SourceEntry(entry.lasting_id, entry.ruling) for entry in entries],
            set(work.withdrawn) - set(here) if work.withdrawn else set(),
        )

    def as_json(self, work: DifficultyList) -> Item:
        contents = self.contents_of(work)
        withdrawn = {"withdrawn": sorted(contents.withdrawn)} if contents.withdrawn else {}
        return withdrawn | {"entries": [_item_of(entry) for entry in contents.entries]}

    def as_rows(self, work: DifficultyList) -> Lines:
        return export_of(work.entries.released(), with_held=False).rows

    def read(self, document: Document, choice: str) -> tuple[Document, Contents]:
        if len(document.items) > MAX_ENTRIES:
            raise Refused(f"It has over {MAX_ENTRIES:,} entries, which is a list’s limit.")
        found: dict[str, SourceEntry] = {}
        withdrawn = set(document.withdrawn)
        for number, item in enumerate(document.items, 1):
            try:
                entry = _entry_in(item)
            except (Refused, ValueError) as fault:
                raise Refused(f"Entry {number} cannot be read. {fault}") from None
            if str(item.get("held") or "no").casefold() not in ("no", "false", "0"):
                withdrawn.add(entry.lasting_id)
            elif found.setdefault(entry.lasting_id, entry) != entry:
                name = quoted(entry.ruling.situation)
                raise Refused(f"Entry {number}, {name}, repeats an earlier one, and differs.")
        return document, Contents(list(found.values()), withdrawn - found.keys())

    def preview(self, contents: Contents, land: Land, query: QueryDict) -> dict[str, Any]:
        typed, size = query.get("q", ""), len(contents.entries)
        rulings = [entry.ruling for entry in contents.entries]
        if words := key_of(typed).split()[:MAX_WORDS]:
            texts = ((r, key_of(f"{r.situation} {r.category} {r.keywords}")) for r in rulings)
            rulings = [ruling for ruling, text in texts if all(word in text for word in words)]
        rulings.sort(key=lambda ruling: (ruling.category.casefold(), ruling.key))
        page = paged(rulings, query, PAGE_SIZE)
        return {
            "page": page,
            "rows": [(Entry().take(ruling), 0) for ruling in page],
            "q": typed,
            "summary": f"{size:,} entr{pluralize(size, 'y,ies')}",
        }

    def copy(self, contents: Contents, into: DifficultyList, actor: User) -> None:
        following.copy_rulings([entry.ruling for entry in contents.entries], into, actor)
        following.restamp(into)

    def follow(
        self, contents: Contents, into: DifficultyList, *, keeps_missing: bool = False
    ) -> None:
        unlocked(_plan, contents, _state_of(into), into.land_id, keeps_missing).store(into)
        following.rejoin_moved(into)
        if into.entries.in_use().count() > MAX_ENTRIES or into.entries.count() > MOST_ROWS:
            raise Refused(f"With what you have kept, it would be over {MAX_ENTRIES:,} entries.")
        changes = EntryChange.objects.filter(entry__list=into, actor=None)
        for oldest in changes.values_list("pk", flat=True)[CHANGES_KEPT : CHANGES_KEPT + 1]:
            changes.filter(pk__lte=oldest).delete()

    def mass_retirement(self, contents: Contents, follower: DifficultyList) -> list[str]:
        return unlocked(_mass_retirement, contents, _state_of(follower))


def _state_of(follower: DifficultyList) -> State:
    """An empty list may be one that this transaction made, and will make again."""
    return (follower.pk, follower.stamp) if follower.entries.exists() else None


def _entries_at(state: State) -> EntryQuerySet:
    return Entry.objects.filter(list=state[0]) if state else Entry.objects.none()


def _plan(contents: Contents, state: State, land_id: int, keeps_missing: bool) -> Mirroring:
    retired, kept = _missing(contents, state)
    if keeps_missing:
        retired, kept = [], kept + retired
    gone = [SourceEntry(own.lasting_id, own.their_ruling, is_retired=True) for own in retired]
    kept_ids = [entry.pk for entry in kept]
    return following.plan_mirroring(contents.entries + gone, _entries_at(state), kept_ids, land_id)


def _mass_retirement(contents: Contents, state: State) -> list[str]:
    lost = [own for own in _missing(contents, state)[0] if not own.is_overridden]
    had = _entries_at(state).in_use().filter(is_followed=True).count()
    is_much = len(lost) >= MANY or len(lost) > max(1, had / 3)
    return [f"{own} {own.ruling.rule}" for own in lost] if is_much else []


def _missing(contents: Contents, state: State) -> tuple[list[Entry], list[Entry]]:
    """The followed entries that the file lacks: those to retire, and those to let go of."""
    ids = {entry.lasting_id for entry in contents.entries}
    live = _entries_at(state).filter(is_followed=True, theirs__is_retired=False)
    known = dict(live.values_list("lasting_id", "pk"))
    # One that is back under another id, as when a file gains ids, is let go to be matched again.
    arriving = {each.ruling.key for each in contents.entries if each.lasting_id not in known}
    retired: list[Entry] = []
    kept: list[Entry] = []
    for own in live.filter(pk__in=[known[key] for key in known.keys() - ids]).order_by("key"):
        is_kept = own.lasting_id in contents.withdrawn or own.key in arriving
        (kept if is_kept else retired).append(own)
    return retired, kept


def _item_of(entry: SourceEntry) -> Item:
    ruling = entry.ruling
    sizes = {"per": _number(ruling.per), "beyond": _number(ruling.beyond)}
    return {"id": entry.lasting_id} | vars(ruling) | sizes


def _number(size: Decimal | int | None) -> float | None:
    return None if size is None else int(size) if size == int(size) else float(size)


def _entry_in(item: Item) -> SourceEntry:
    if not line_in(item, "modifier"):
        raise Refused("It has no “modifier”.")
    ruling = Ruling(
        situation=line_in(item, "situation"),
        modifier=read_whole(line_in(item, "modifier")[:30]),
        unit=line_in(item, "unit"),
        category=line_in(item, "category"),
        keywords=line_in(item, "keywords"),
        notes=text_in(item, "notes"),
    )
    per, beyond = (line_in(item, name)[:30] for name in ("per", "beyond"))
    ruling = replace(
        ruling,
        per=read_amount(per) if per else None,
        beyond=read_amount(beyond) if beyond else None,
    )
    for name, cause in ruling.faults().items():
        raise Refused(f"Its “{name}” will not do. {cause}")
    return SourceEntry(id_in(item) or id_for(ruling.key), ruling)
