"""Writes a list's entries into the lists that follow or copy it."""

from collections.abc import Sequence

from django.db.models import Q

from acts.difficulty.models import DifficultyList, Entry, EntryChange, new_stamp
from acts.difficulty.ruling import FIELDS
from kh_site import clock
from kh_site.accounts.models import User

#: Past this many changed entries it is cheaper to read a follower whole than to name each.
FEW = 200


def changed(of: DifficultyList, entries: Sequence[Entry]) -> None:
    """Every write to entries ends here: it renews the list's index and tells its followers."""
    restamp(of)
    for follower in of.followers.select_for_update().order_by("pk"):
        mirror(entries, follower)


def restamp(of: DifficultyList) -> None:
    of.stamp = new_stamp()
    of.save(update_fields=["stamp"])


def mirror(entries: Sequence[Entry], into: DifficultyList) -> None:
    theirs = into.entries.all()
    if len(entries) <= FEW:
        theirs = theirs.filter(Q(origin__in=entries) | Q(key__in=[each.key for each in entries]))
    mirrors = {own.origin_id: own for own in theirs}
    loose = {own.key: own for own in theirs if not (own.origin_id or own.retired_at)}
    new, altered, notes = [], {}, []
    for entry in entries:
        own = mirrors.get(entry.pk)
        is_released = not (entry.is_held or entry.retired_at)
        if own is None and is_released and (own := loose.pop(entry.key, None)):
            # The follower has this situation already. If that was its own ruling, it stands.
            own.origin, own.is_overridden = entry, own.is_overridden or own.added_by_id is not None
            altered[own.pk] = own
        if own is None:
            if is_released:
                new.append(Entry(land_id=into.land_id, list=into, origin=entry).take(entry.ruling))
        elif entry.is_held:
            # Held back again: the follower keeps what it had, and hears no more.
            own.origin = None
            altered[own.pk] = own
        elif not own.is_overridden and (news := catch_up(own, entry)):
            altered[own.pk] = own
            notes.append(EntryChange(entry=own, summary="\n".join(news)))
    Entry.objects.bulk_create(new, batch_size=500)
    save_all(list(altered.values()))
    EntryChange.objects.bulk_create(notes, batch_size=500)
    if new or altered:
        restamp(into)


def catch_up(own: Entry, origin: Entry) -> list[str]:
    """Make `own` like its origin, unsaved, and say what that changed."""
    if origin.retired_at:
        news = [] if own.retired_at else ["Retired"]
        own.retired_at = own.retired_at or clock.now()
        return news
    news = (["Restored"] if own.retired_at else []) + own.ruling.changes_to(origin.ruling)
    own.take(origin.ruling).retired_at = None
    return news


def copy_entries(source: DifficultyList, into: DifficultyList, actor: User) -> None:
    Entry.objects.bulk_create(
        (
            Entry(land_id=into.land_id, list=into, added_by=actor).take(entry.ruling)
            for entry in source.entries.released().order_by("pk")
        ),
        batch_size=500,
    )


def save_all(entries: Sequence[Entry]) -> None:
    # An upsert costs a fraction of `bulk_update`, which builds a CASE for every cell.
    Entry.objects.bulk_create(
        entries,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[
            *FIELDS,
            "key",
            "likeness",
            "retired_at",
            "merged_into",
            "origin",
            "is_overridden",
        ],
    )
