"""Every way that a Creator changes an entry. None of them touches a past Act."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, Q

from acts.difficulty.following import catch_up, changed, withdraw
from acts.difficulty.models import RECENT_KEPT, DifficultyList, Entry, EntryChange
from acts.difficulty.ruling import LIMITS, MAX_ENTRIES, Ruling
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import new_public_id
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.writes import free_name, lock

HOME_NAME = "Rulings from play"
HELD_BACK = "Held back"


@transaction.atomic
def home_list(land: Land) -> DifficultyList:
    """The list that takes the Land's rulings from play, made when it is first needed."""
    lists = DifficultyList.objects.filter(land=land)
    return lists.get_or_create(
        land=land, is_home=True, defaults={"name": lambda: free_name(lists, HOME_NAME)}
    )[0]


def home_list_or_unsaved(land: Land) -> DifficultyList:
    """For an import, which saves it only if it goes ahead."""
    lists = DifficultyList.objects.filter(land=land)
    home = lists.filter(is_home=True).first()
    return home or DifficultyList(land=land, is_home=True, name=free_name(lists, HOME_NAME))


@transaction.atomic
def add_entry(*, actor: User, into: DifficultyList, ruling: Ruling) -> Entry:
    require_creator(actor, into.land)
    lock(into)
    _check(ruling, into)
    require_room(into, 1)
    entry = Entry(land=into.land, list=into, added_by=actor).take(ruling)
    entry.save()
    changed(into, [entry])
    return entry


@transaction.atomic
def edit_entry(*, actor: User, entry: Entry, ruling: Ruling) -> None:
    """In a followed list this is an override, which later changes to the source pass by."""
    _open(actor, entry)
    _check(ruling, entry.list, entry)
    if news := entry.ruling.changes_to(ruling):
        _save(actor, entry.take(ruling), news)


@transaction.atomic
def drop_override(*, actor: User, entry: Entry) -> None:
    _open(actor, entry)
    if entry.is_followed and entry.is_overridden:
        news = catch_up(entry)
        entry.is_overridden, entry.merged_into = False, None
        _save(actor, entry, [f"Follows {entry.list.credit} again", *news], overrides=False)


@transaction.atomic
def retire_entry(*, actor: User, entry: Entry) -> None:
    _open(actor, entry)
    if not entry.retired_at:
        entry.retired_at = clock.now()
        _save(actor, entry, ["Retired"])


@transaction.atomic
def restore_entry(*, actor: User, entry: Entry) -> None:
    _open(actor, entry)
    if entry.retired_at:
        _check(entry.ruling, entry.list, entry)
        require_room(entry.list, 1)
        entry.retired_at = entry.merged_into = None
        _save(actor, entry, ["Restored"])


@transaction.atomic
def hold_entry(*, actor: User, entry: Entry) -> None:
    _open(actor, entry)
    if not entry.is_held:
        withdraw(entry)
        entry.is_held = True
        _save(actor, entry, [HELD_BACK], overrides=False)


@transaction.atomic
def release_entries(*, actor: User, of: DifficultyList, entries: Sequence[Entry]) -> None:
    """Let rulings recorded in play go wherever their list goes."""
    require_creator(actor, of.land)
    lock(of)
    held = of.entries.filter(pk__in=[entry.pk for entry in entries], is_held=True)
    released = list(held)
    held.update(is_held=False)
    for entry in released:
        entry.is_held = False
    EntryChange.objects.bulk_create(
        EntryChange(entry=entry, actor=actor, summary="Released") for entry in released
    )
    changed(of, released)


@transaction.atomic
def move_entry(*, actor: User, entry: Entry, into: DifficultyList) -> None:
    _open(actor, entry)
    if into.land_id != entry.land_id:
        raise PermissionDenied("An entry stays in its Land.")
    if into == entry.list:
        return
    if entry.is_followed:
        raise ValidationError("This entry follows another Land’s, so it stays in its list.")
    lock(into)
    _check(entry.ruling, into)
    require_room(into, 1)
    withdraw(entry)
    if into.entries.filter(lasting_id=entry.lasting_id).exists():
        entry.lasting_id = new_public_id()
    left, entry.list, entry.theirs = entry.list, into, None
    changed(left, [])
    _save(actor, entry, [f"Moved from “{left}” to “{into}”"])


@transaction.atomic
def merge_entries(*, actor: User, duplicate: Entry, into: Entry) -> None:
    """`into` keeps its ruling, and gains the duplicate's uses and keywords."""
    if into.land_id != duplicate.land_id:
        raise PermissionDenied("An entry stays in its Land.")
    _open(actor, duplicate)
    _open(actor, into)
    if into == duplicate or into.retired_at or duplicate.merged_into_id:
        raise ValidationError("Choose two different entries that are still in use.")
    duplicate.uses.update(entry=into)
    Entry.objects.filter(merged_into=duplicate).update(merged_into=into)
    if into.is_held and duplicate.is_shared:
        # Its followers cannot have the entry that is kept, so they keep this one.
        hold_entry(actor=actor, entry=duplicate)
    duplicate.retired_at, duplicate.merged_into = clock.now(), into
    _save(actor, duplicate, [f"Merged into “{into}”"])
    news = [f"Took in “{duplicate}” ({duplicate.ruling.rule})"]
    # A held entry's words must not slip out by this door, nor a merge count as an override.
    if not into.is_followed and (into.is_held or not duplicate.is_held):
        ruling = replace(into.ruling, keywords=_joined(into.keywords, duplicate.keywords))
        news += into.ruling.changes_to(ruling)
        into.take(ruling)
    _save(actor, into, news, overrides=False)
    for entry in (duplicate, into):
        tally(entry)


def tally(entry: Entry) -> None:
    """Bring an entry's count and latest values into line with its uses, one for each occasion."""
    uses = entry.uses.values_list("occasion", "pk", "value", "quantity")[: RECENT_KEPT * 30]
    latest = dict.fromkeys((occasion or pk, value, size) for occasion, pk, value, size in uses)
    recent = [[value, None if size is None else str(size)] for _, value, size in latest]
    entry.recent, alone = recent[:RECENT_KEPT], Q(occasion="")
    count = Count("pk", filter=alone) + Count("occasion", filter=~alone, distinct=True)
    entry.use_count = entry.uses.aggregate(count=count)["count"]
    entry.save(update_fields=["recent", "use_count"])


def require_room(into: DifficultyList, more: int) -> None:
    if (into.entries.in_use().count() if into.pk else 0) + more > MAX_ENTRIES:
        raise ValidationError(f"A list holds {MAX_ENTRIES:,} entries at most. Start another.")


def _open(actor: User, entry: Entry) -> None:
    require_creator(actor, entry.land)
    lock(entry.list)
    entry.refresh_from_db()


def _check(ruling: Ruling, of: DifficultyList, entry: Entry | None = None) -> None:
    if faults := ruling.faults():
        raise ValidationError(dict(faults))
    if entry and entry.key == ruling.key and not entry.retired_at:
        return
    if twin := of.entries.in_use().filter(land=of.land_id, key=ruling.key).first():
        raise ValidationError({"situation": f"“{of}” already has “{twin}”, at {twin.ruling.rule}."})


def _save(actor: User, entry: Entry, news: list[str], *, overrides: bool = True) -> None:
    if overrides and entry.is_followed:
        entry.is_overridden = True
    entry.save()
    EntryChange.objects.create(entry=entry, actor=actor, summary="\n".join(news))
    changed(entry.list, [entry])


def _joined(keywords: str, more: str) -> str:
    """Commas keep phrases apart, so they are used if either has them."""
    gap = ", " if "," in keywords + more else " "
    have = _keywords_in(keywords)
    for keyword in _keywords_in(more):
        is_new = keyword.casefold() not in map(str.casefold, have)
        if is_new and len(gap.join([*have, keyword])) <= LIMITS["keywords"]:
            have.append(keyword)
            keywords = gap.join(have)
    return keywords


def _keywords_in(text: str) -> list[str]:
    return [each.strip() for each in text.split("," if "," in text else None) if each.strip()]
