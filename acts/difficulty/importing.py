"""Brings a table into a Land's lists: all of it, or none."""

from collections.abc import Iterable
from itertools import groupby

from django.db import transaction

from acts.difficulty.exchange import lines_in
from acts.difficulty.following import changed, save_all
from acts.difficulty.models import DifficultyList, Entry, EntryChange
from acts.difficulty.writes import require_room
from kh_site.accounts.models import User
from kh_site.ids import create_all
from kh_site.lands.access import require_creator
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.pages import Outcome
from kh_site.sharing.files.reading import Table
from kh_site.sharing.writes import lock


@transaction.atomic
def import_entries(
    *,
    actor: User,
    into: DifficultyList,
    table: Table,
    for_real: bool = True,
    across_lists: bool = False,
) -> Outcome:
    """Add the situations that are new, and change those that differ. Nothing is removed.

    With `across_lists`, a situation that is in another of the Land's lists is changed there.
    """
    land = into.land
    require_creator(actor, land)
    if (game := table.about.get("game", land.game)) != land.game:
        raise Refused(f"The file is for the game {quoted(game)}, and {land} plays “{land.game}”.")
    lines = lines_in(table)
    lists = {each.pk: each for each in (land.difficulty_lists.all() if across_lists else [into])}
    for each in lists.values():
        lock(each)
    existing = one_for_each(Entry.objects.filter(list__in=lists))
    outcome, new, altered, notes, restored = Outcome(), [], [], [], 0
    for line in lines:
        entry = existing.get(line.ruling.key)
        if entry is None:
            new.append(line.ruling)
            outcome.added.append((line.ruling.situation, [line.ruling.rule]))
            continue
        ruling = line.over(entry.ruling)
        news = (["Restored"] if entry.retired_at else []) + entry.ruling.changes_to(ruling)
        if not news:
            outcome.unchanged += 1
            continue
        if entry.origin_id and not entry.is_overridden:
            news.append(f"Overrides {lists[entry.list_id].credit}")
        outcome.changed.append((entry.situation, news))
        restored += bool(entry.retired_at)
        entry.take(ruling).retired_at = entry.merged_into = None
        entry.is_overridden = entry.origin_id is not None
        altered.append(entry)
        notes.append(EntryChange(entry=entry, actor=actor, summary="\n".join(["Imported", *news])))
    if new or restored:
        require_room(into, len(new) + restored)
    if for_real:
        added = [Entry(land=land, list=into, added_by=actor).take(ruling) for ruling in new]
        create_all(Entry, added)
        save_all(altered)
        EntryChange.objects.bulk_create(notes, batch_size=500)
        touched = sorted(added + altered, key=lambda entry: entry.list_id)
        for pk, entries in groupby(touched, lambda entry: entry.list_id):
            changed(lists[pk], list(entries))
    return outcome


def one_for_each(entries: Iterable[Entry]) -> dict[str, Entry]:
    """The entry that stands for each situation: one in use, the Land's own, then the oldest."""
    found: dict[str, Entry] = {}
    for entry in sorted(entries, key=precedence):
        found.setdefault(entry.key, entry)
    return found


def precedence(entry: Entry) -> tuple[bool, bool, int]:
    return (bool(entry.retired_at), bool(entry.origin_id) and not entry.is_overridden, entry.pk)
