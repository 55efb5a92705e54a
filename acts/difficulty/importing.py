"""Brings a table into a Land's lists: all of it, or none."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Max

from acts.difficulty.exchange import Line, lines_in
from acts.difficulty.following import ROWS_AT_ONCE, changed, changed_between, note_withdrawn
from acts.difficulty.models import DifficultyList, Entry, EntryChange
from acts.difficulty.ruling import FIELDS, Ruling
from acts.difficulty.statements import Statement, inserting, updating
from acts.difficulty.writes import HELD_BACK, require_room
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.documents import VERSION
from kh_site.sharing.files.grid import MAX_TABLES, Refused, quoted
from kh_site.sharing.files.pages import Outcome
from kh_site.sharing.files.reading import Table
from kh_site.sharing.models import NAME_LIMIT
from kh_site.sharing.writes import lock
from kh_site.unlocked import atomically, unlocked
from kh_site.web.versions import check_version, version_of

_CHANGED = [*FIELDS, "key", "likeness", "retired_at", "merged_into", "is_overridden", "is_held"]


@dataclass(frozen=True)
class Difference:
    """An entry that the Land has, and that the file has otherwise."""

    entry: Entry
    ruling: Ruling
    news: list[str]
    is_to_be_held: bool
    #: The Land's other lists that have the situation, which stay as they are.
    also_in: list[str]


@dataclass
class ListOutcome(Outcome):
    #: Those with entries in use, whether they are taken or not.
    differences: list[Difference] = field(default_factory=list)
    kept: int = 0
    #: Each list that gains entries.
    destinations: list[DifficultyList] = field(default_factory=list)
    #: All that was compared, and nothing of what was chosen.
    compared: list[object] = field(default_factory=list)

    def __str__(self) -> str:
        return super().__str__() + (f", {self.kept:,} kept as you had them" if self.kept else "")

    @property
    def version(self) -> str:
        return version_of(self.added, self.compared)


@dataclass
class _Part:
    """What an import does to one list."""

    of: DifficultyList
    added: list[Entry] = field(default_factory=list)
    taken: list[Difference] = field(default_factory=list)
    #: Those that are added or restored.
    gains: int = 0
    insert: Statement | None = None
    updates: list[Statement] = field(default_factory=list)


@dataclass(frozen=True)
class _Plan:
    into: DifficultyList
    outcome: ListOutcome
    version: str
    parts: list[_Part]


def import_entries(
    *,
    actor: User,
    into: DifficultyList,
    table: Table,
    for_real: bool = True,
    across_lists: bool = False,
    replacing: Collection[str] | None = None,
) -> ListOutcome:
    """Add the situations that are new, and change those that differ. Nothing is removed.

    With `across_lists`, a situation that is in another of the Land's lists is changed there, and a
    row that names its list goes to that one. With `replacing`, an entry in use is changed only if
    its public id is among them.
    """
    require_creator(actor, into.land)
    check_file(table, into.land)
    return import_lines(
        actor=actor,
        into=into,
        lines=lines_in(table, by_list=across_lists),
        for_real=for_real,
        across_lists=across_lists,
        replacing=replacing,
    )


def check_file(table: Table, land: Land) -> None:
    version = table.about.get("version", "")
    if "game" in table.about and version.isdecimal() and int(version[:9]) > VERSION:
        raise Refused("The file was made by a newer release. Ask your Administrator to upgrade.")
    if (game := table.about.get("game", land.game)) != land.game:
        raise Refused(f"The file is for the game {quoted(game)}, and {land} plays “{land.game}”.")


def import_lines(
    *,
    actor: User,
    into: DifficultyList,
    lines: Sequence[Line],
    for_real: bool,
    across_lists: bool,
    replacing: Collection[str] | None,
    shown: str | None = None,
) -> ListOutcome:
    """`into` may be unsaved. `shown` is the version of the outcome that was previewed."""
    land = into.land
    require_creator(actor, land)

    def write() -> ListOutcome:
        lists = {each.pk: each for each in land.difficulty_lists.all() if across_lists}
        lists |= {into.pk: into} if into.pk else {}
        for each in lists.values():
            lock(each)
        stamps = [(each.pk, each.name, each.stamp) for each in lists.values()]
        target = (into.pk, into.name, into.is_home)
        plan = unlocked(
            _plan, actor, land, target, stamps, lines, across_lists, replacing, for_real
        )
        check_version(shown, plan.version, "The lists have changed since that preview.")
        parts = [
            (part, into if part.of is plan.into else lists.get(part.of.pk, part.of))
            for part in plan.parts
        ]
        for part, of in parts:
            if part.gains:
                require_room(of, part.gains)
        if for_real:
            for of in [into, *(of for _, of in parts)]:
                if of.pk is None:
                    of.save()
            for part, of in parts:
                _save(part, of)
        return plan.outcome

    return atomically(write)


def _plan(
    actor: User,
    land: Land,
    target: tuple[int | None, str, bool],
    stamps: list[tuple[int, str, str]],
    lines: Sequence[Line],
    across_lists: bool,
    replacing: Collection[str] | None,
    for_real: bool,
) -> _Plan:
    """Only reads. `stamps` changes whenever the lists do, and the plan is then made again."""
    lists = DifficultyList.objects.filter(land=land).in_bulk([pk for pk, _, _ in stamps])
    pk, name, is_home = target
    into = lists.get(pk) or DifficultyList(land=land, name=name, is_home=is_home)
    existing = defaultdict(list)
    for entry in sorted(Entry.objects.filter(list__in=lists), key=precedence):
        entry.list = lists[entry.list_id]
        existing[entry.key].append(entry)
    named = _lists_named(lines if across_lists else (), land, [*lists.values(), into])
    outcome, new, taken = ListOutcome(), list[tuple[DifficultyList, Line]](), []
    for line in lines:
        own = named.get(_list_name(line).casefold())
        twins = [entry for entry in existing[line.ruling.key] if own is None or entry.list is own]
        if not twins:
            new.append((own or into, line))
            details = [line.ruling.rule, "Held back"] if line.is_held else [line.ruling.rule]
            outcome.added.append((line.ruling.situation, details))
        elif (difference := _difference(line, twins, into)) is None:
            outcome.unchanged += 1
        else:
            entry = difference.entry
            outcome.compared.append(version_of(entry.public_id, difference.news))
            if not entry.retired_at:
                outcome.differences.append(difference)
            if entry.retired_at or replacing is None or entry.public_id in replacing:
                taken.append(difference)
                outcome.changed.append((entry.situation, [f"In “{entry.list}”", *difference.news]))
            else:
                outcome.kept += 1
    outcome.destinations = list({id(of): of for of, _ in new}.values())
    parts = _parts(actor, land, new, taken)
    for part in parts if for_real else ():
        _prepare(actor, part)
    return _Plan(into, outcome, outcome.version, parts)


def _list_name(line: Line) -> str:
    return line.record.line("list")[:NAME_LIMIT].strip()


def _lists_named(
    lines: Iterable[Line], land: Land, lists: Iterable[DifficultyList]
) -> dict[str, DifficultyList]:
    """By folded name. One that the Land lacks is not saved yet."""
    named = {each.name.casefold(): each for each in lists}
    names = list(dict.fromkeys(filter(None, map(_list_name, lines))))
    if len(names) > MAX_TABLES:
        raise Refused(f"The file names over {MAX_TABLES} lists, which is the limit.")
    for name in names:
        named.setdefault(name.casefold(), DifficultyList(land=land, name=name))
    return named


def _difference(line: Line, twins: list[Entry], into: DifficultyList) -> Difference | None:
    """None if the Land has the line as it is, in any of its lists."""
    in_use = [entry for entry in twins if not entry.retired_at]
    if any(not entry.ruling.changes_to(line.over(entry.ruling)) for entry in in_use):
        return None
    entry = next((each for each in in_use if each.list is into), twins[0])
    ruling, is_to_be_held = line.over(entry.ruling), line.is_held and not entry.is_held
    news = (["Restored"] if entry.retired_at else []) + entry.ruling.changes_to(ruling)
    if entry.is_followed and not entry.is_overridden:
        news.append(f"Overrides {entry.list.credit}")
    if is_to_be_held:
        news.append("Held back")
    others = [each.list.name for each in in_use if each is not entry]
    return Difference(entry, ruling, news, is_to_be_held, others)


def _parts(
    actor: User, land: Land, new: list[tuple[DifficultyList, Line]], taken: list[Difference]
) -> list[_Part]:
    added = [
        Entry(land=land, added_by=actor, is_held=one.is_held).take(one.ruling) for _, one in new
    ]
    _keep_ids(added, [line for _, line in new])
    lists = [of for of, _ in new] + [each.entry.list for each in taken]
    parts = {key: _Part(of) for key, of in {id(of): of for of in lists}.items()}
    for (of, _), entry in zip(new, added, strict=True):
        parts[id(of)].added.append(entry)
        parts[id(of)].gains += 1
    for each in taken:
        parts[id(each.entry.list)].taken.append(each)
        parts[id(each.entry.list)].gains += bool(each.entry.retired_at)
    return list(parts.values())


def _prepare(actor: User, part: _Part) -> None:
    notes = []
    for each in part.taken:
        entry = each.entry
        if each.is_to_be_held:
            entry.is_held = True
            notes.append(EntryChange(entry=entry, actor=actor, summary=HELD_BACK))
        entry.take(each.ruling).retired_at = entry.merged_into = None
        entry.is_overridden = entry.is_followed
        summary = "\n".join(["Imported", *each.news])
        notes.append(EntryChange(entry=entry, actor=actor, summary=summary))
    altered = [each.entry for each in part.taken]
    part.insert = inserting(Entry, part.added, shared=["list"])
    part.updates = [updating(Entry, altered, _CHANGED), inserting(EntryChange, notes)]


def _save(part: _Part, of: DifficultyList) -> None:
    assert part.insert is not None
    newest = of.entries.aggregate(pk=Max("pk", default=0))["pk"]
    part.insert.run(of.pk)
    for statement in part.updates:
        statement.run()
    note_withdrawn(of, [each.entry.lasting_id for each in part.taken if each.is_to_be_held])
    added = of.entries.filter(pk__gt=newest).order_by("pk")
    altered = [each.entry for each in part.taken]
    if len(part.added) + len(altered) <= ROWS_AT_ONCE:
        changed(of, [*added, *altered])
    else:
        ids = [*added.values_list("pk", flat=True), *(entry.pk for entry in altered)]
        changed_between(of, min(ids), max(ids))


def _keep_ids(added: list[Entry], lines: list[Line]) -> None:
    """An entry keeps the id of its export, so that those who follow it know it again."""
    if not any(line.record.cells.get("id") for line in lines):
        return
    used = set(Entry.objects.filter(land=added[0].land).values_list("lasting_id", flat=True))
    for entry, line in zip(added, lines, strict=True):
        if re.fullmatch("[a-z0-9]{12}", given := line.record.line("id")) and given not in used:
            entry.lasting_id = given
            used.add(given)


def precedence(entry: Entry) -> tuple[bool, bool, int]:
    return (bool(entry.retired_at), entry.is_followed and not entry.is_overridden, entry.pk)
