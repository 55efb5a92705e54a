"""Writes a list's entries into the lists that follow or copy it, from this site or another."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from django.db.models import Q

from acts.difficulty.models import (
    RECENT_KEPT,
    DifficultyList,
    Entry,
    EntryChange,
    EntryQuerySet,
    SceneModifier,
    new_stamp,
)
from acts.difficulty.ruling import FIELDS, Ruling
from acts.difficulty.statements import Statement, inserting, updating
from acts.meaning.stored import catch_up_soon
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.models import Job
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.unlocked import atomically, unlocked

#: Past this many changed entries it is cheaper to read a follower whole than to name each.
FEW = 200
#: A change that reaches more followers than this, or more of their rows, is left to a job.
FOLLOWERS_AT_ONCE = 10
ROWS_AT_ONCE = 500
UPDATE_FOLLOWERS = "acts.difficulty.tasks.update_followers"

_MIRRORED = [*FIELDS, "key", "likeness", "retired_at", "merged_into", "lasting_id"]
_MIRRORED += ["is_followed", "theirs", "origin", "is_overridden"]


@dataclass(frozen=True)
class SourceEntry:
    """An entry as the followed list has it."""

    lasting_id: str
    ruling: Ruling
    is_retired: bool = False
    origin: Entry | None = None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.lasting_id, entry.ruling, bool(entry.retired_at), entry)

    def as_json(self) -> dict[str, Any]:
        sizes = {"per": self.ruling.per, "beyond": self.ruling.beyond}
        texts = {name: f"{size:.2f}" for name, size in sizes.items() if size is not None}
        return vars(self.ruling) | texts | {"is_retired": self.is_retired}


@dataclass(frozen=True)
class Mirroring:
    """The writes that bring a follower's entries up to date."""

    #: The ids of those to let go of.
    kept: set[int]
    new: Statement
    altered: Statement
    notes: Statement

    def store(self, into: DifficultyList) -> None:
        let_go(into, into.entries.filter(pk__in=self.kept))
        self.new.run(into.pk)
        self.altered.run()
        self.notes.run()
        if self.new.rows or self.altered.rows:
            restamp(into)
        if self.new.rows:
            rejoin_moved(into)


def changed(of: DifficultyList, entries: Sequence[Entry]) -> None:
    """After a Creator's change to entries: renew the list's index, and tell its followers."""
    restamp(of)
    if not entries:
        return
    followers = of.followers.order_by("pk")
    ids = list(followers.values_list("pk", flat=True))
    if len(ids) > FOLLOWERS_AT_ONCE or len(ids) * len(entries) > ROWS_AT_ONCE:
        pks = [entry.pk for entry in entries]
        mirror_later(ids, min(pks), max(pks))
    elif ids:
        for follower in followers.select_for_update():
            plan_following(entries, follower).store(follower)


def changed_between(of: DifficultyList, first: int, last: int) -> None:
    """The same for more entries than a request should read, by the range of their ids."""
    restamp(of)
    mirror_later(list(of.followers.order_by("pk").values_list("pk", flat=True)), first, last)


def mirror_later(followers: list[int], first: int, last: int) -> None:
    """Have a job give each follower its source's entries in this range of ids, as they then are."""
    if followers:
        arguments = {"followers": followers, "first": first, "last": last}
        enqueue(UPDATE_FOLLOWERS, arguments, lane=Lane.LONG)


def is_behind(follower: DifficultyList) -> bool:
    jobs = Job.objects.pending().filter(task=UPDATE_FOLLOWERS).values_list("arguments", flat=True)
    return bool(follower.source_id) and any(follower.pk in job["followers"] for job in jobs)


def mirror_batches(follower: DifficultyList, first: int, last: int) -> Iterator[None]:
    """Yields after each transaction. A batch that is run again changes nothing."""
    if (source := follower.source_id) is None:
        return
    lists = DifficultyList.objects.select_for_update()
    in_range = Entry.objects.filter(list=source, pk__range=(first, last))
    ids = list(in_range.order_by("pk").values_list("pk", flat=True))

    def write(start: int) -> bool:
        # The source is locked first, as it is by its own writes.
        stamp = lists.filter(pk=source).values_list("stamp", flat=True).first()
        fresh = lists.filter(pk=follower.pk, source=source).first()
        if stamp is None or fresh is None:
            return False
        unlocked(_plan_batch, ids[start : start + FEW], fresh, (stamp, fresh.stamp)).store(fresh)
        if start + FEW >= len(ids):
            rejoin_moved(fresh)
        return True

    for start in range(0, len(ids), FEW):
        if not atomically(partial(write, start)):
            return
        yield


def _plan_batch(ids: list[int], follower: DifficultyList, stamps: tuple[str, str]) -> Mirroring:
    """`stamps` makes the result follow from the arguments."""
    batch = Entry.objects.filter(pk__in=ids).order_by("pk")
    return plan_following([each for each in batch if each.list_id == follower.source_id], follower)


def plan_following(entries: Sequence[Entry], follower: DifficultyList) -> Mirroring:
    """For entries of a list on this site."""
    sources = [SourceEntry.of(entry) for entry in entries if not entry.is_held]
    held = [entry.pk for entry in entries if entry.is_held]
    kept = list(follower.entries.filter(origin__in=held).values_list("pk", flat=True))
    rows = follower.entries.all()
    if len(sources) <= FEW:
        ids, keys = [each.lasting_id for each in sources], [each.ruling.key for each in sources]
        rows = rows.filter(Q(lasting_id__in=ids) | Q(key__in=keys))
    return plan_mirroring(sources, rows, kept, follower.land_id)


def restamp(of: DifficultyList) -> None:
    of.stamp = new_stamp()
    of.save(update_fields=["stamp"])
    catch_up_soon()


def withdraw(entry: Entry) -> None:
    """An entry is about to be held back or moved. Followers keep what they have of it."""
    of = entry.list
    for follower in of.followers.select_for_update().order_by("pk"):
        let_go(follower, follower.entries.filter(origin=entry))
    if not entry.is_held:
        note_withdrawn(of, [entry.lasting_id])


def note_withdrawn(of: DifficultyList, lasting_ids: Sequence[str]) -> None:
    """So that followers on other sites keep these entries too."""
    if of.link_token and lasting_ids:
        of.withdrawn = list(dict.fromkeys([*of.withdrawn, *lasting_ids]))
        of.save(update_fields=["withdrawn"])


def let_go(of: DifficultyList, entries: EntryQuerySet) -> None:
    """They stay as the Land's own, and are known again if their source comes back."""
    if entries.filter(is_followed=True).update(is_followed=False, origin=None, is_overridden=False):
        restamp(of)


def plan_mirroring(
    sources: Sequence[SourceEntry], entries: Iterable[Entry], kept: Iterable[int], land_id: int
) -> Mirroring:
    """Writes nothing. `entries` are the follower's, and `kept` the ids of those to let go of."""
    rows, kept = list(entries), set(kept)
    for row in rows:
        if row.pk in kept and row.is_followed:
            row.is_followed, row.origin, row.is_overridden = False, None, False
    rows.sort(key=lambda own: (own.is_followed, own.pk))
    by_id = {own.lasting_id: own for own in rows}
    by_key = _free_to_match(rows, {source.lasting_id for source in sources})
    new, altered, notes = [], [], []
    for source in sources:
        own = by_id.get(source.lasting_id)
        if own is None and not source.is_retired:
            own = by_key.pop(source.ruling.key, None)
        if own is None:
            if not source.is_retired:
                entry = Entry(land_id=land_id, lasting_id=source.lasting_id)
                new.append(_tie(entry.take(source.ruling), source))
        elif not own.is_followed or own.theirs != source.as_json():
            own.is_overridden = own.is_overridden or (not own.is_followed and _is_own_work(own))
            altered.append(_tie(own, source))
            if not own.is_overridden and (news := catch_up(own)):
                notes.append(EntryChange(entry=own, summary="\n".join(news)))
    return Mirroring(
        kept,
        inserting(Entry, new, shared=["list"]),
        updating(Entry, altered, _MIRRORED),
        inserting(EntryChange, notes),
    )


def catch_up(own: Entry) -> list[str]:
    """Make `own` like the entry that it follows, unsaved, and say what that changed."""
    if own.theirs["is_retired"]:
        news = [] if own.retired_at else ["Retired"]
        own.take(own.their_ruling).retired_at = own.retired_at or clock.now()
        return news
    news = (["Restored"] if own.retired_at else []) + own.ruling.changes_to(own.their_ruling)
    own.take(own.their_ruling).retired_at = None
    return news


def rejoin_moved(follower: DifficultyList) -> None:
    """Make one entry of the two that a move between followed lists leaves, whichever came first."""
    lists = _followed_alike(follower)
    if len(lists) < 2:
        return
    entries = Entry.objects.filter(list__in=lists, theirs__isnull=False)
    left = entries.filter(Q(is_followed=False) | Q(theirs__is_retired=True))
    arrived = entries.filter(is_followed=True, theirs__is_retired=False)
    by_id = {
        new.lasting_id: new for new in arrived.filter(lasting_id__in=left.values("lasting_id"))
    }
    for old in left.filter(lasting_id__in=arrived.values("lasting_id")):
        if new := by_id.pop(old.lasting_id, None):
            _join(old, new)


def copy_entries(source: DifficultyList, into: DifficultyList, actor: User) -> None:
    unlocked(_copies, source, source.stamp, into.land_id, actor).run(into.pk)


def _copies(source: DifficultyList, stamp: str, land_id: int, actor: User) -> Statement:
    """`stamp` makes the result follow from the arguments."""
    entries = source.entries.released().order_by("pk")
    return _inserting_rulings((entry.ruling for entry in entries), land_id, actor)


def copy_rulings(rulings: Sequence[Ruling], into: DifficultyList, actor: User) -> None:
    unlocked(_inserting_rulings, rulings, into.land_id, actor).run(into.pk)


def _inserting_rulings(rulings: Iterable[Ruling], land_id: int, actor: User) -> Statement:
    copies = (Entry(land_id=land_id, added_by=actor).take(each) for each in rulings)
    return inserting(Entry, copies, shared=["list"])


def _free_to_match(rows: Iterable[Entry], ids: Collection[str]) -> dict[str, Entry]:
    """The follower's entries that an arriving one of the same situation is joined to, by key."""
    return {
        own.key: own
        for own in rows
        if not (own.is_followed or own.retired_at or own.lasting_id in ids)
    }


def _tie(own: Entry, source: SourceEntry) -> Entry:
    own.lasting_id, own.origin, own.theirs = source.lasting_id, source.origin, source.as_json()
    own.is_followed = True
    return own


def _is_own_work(own: Entry) -> bool:
    """Whether the follower made it, or has changed it since it last heard from the source."""
    if own.theirs is None:
        return True
    return own.ruling != own.their_ruling or bool(own.retired_at) != own.theirs["is_retired"]


def _followed_alike(follower: DifficultyList) -> list[DifficultyList]:
    """Its Land's lists that follow the same Land, or the same site."""
    lists = DifficultyList.objects.filter(land=follower.land_id)
    if follower.source:
        return list(lists.filter(source__land=follower.source.land_id))
    site = follower.remote and follower.remote.site
    remote = lists.exclude(remote=None).select_related("remote").defer("remote__waiting")
    return [each for each in remote if each.remote and each.remote.site == site]


def _join(old: Entry, new: Entry) -> None:
    """The old row moves, as it has the history, and the new one goes."""
    left, into = old.list, new.list
    old.is_overridden = new.is_overridden or _is_own_work(old)
    old.list, old.origin, old.theirs, old.is_followed = into, new.origin, new.theirs, True
    if new.is_overridden:
        old.take(new.ruling).retired_at = new.retired_at
    news = [] if old.is_overridden else catch_up(old)
    old.use_count += new.use_count
    old.recent = (new.recent + old.recent)[:RECENT_KEPT]
    old.save()
    for rows in (new.uses, new.changes, SceneModifier.objects.filter(entry=new)):
        rows.update(entry=old)
    Entry.objects.filter(merged_into=new).update(merged_into=old)
    new.delete()
    summary = "\n".join([f"Moved from “{left}” to “{into}”", *news])
    EntryChange.objects.create(entry=old, summary=summary)
    restamp(left)
    restamp(into)
