"""Difficulty lists as a whole: how one is started, shown, deleted and shared."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import QueryDict
from django.template.defaultfilters import pluralize

from acts.difficulty import following
from acts.difficulty.browsing import entries_matching, page_of
from acts.difficulty.models import DifficultyList, Entry, EntryChange, Use
from acts.difficulty.remote import ListExchange
from acts.difficulty.writes import home_list, release_entries
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.kinds import Kind
from kh_site.sharing.models import ShareableQuerySet
from kh_site.sharing.writes import discard, lock, require_free_name

HELD_SHOWN = 200
HOME_STAYS = "Rulings made in play are kept here, so this list stays."


@transaction.atomic
def start_list(*, actor: User, land: Land, name: str, description: str = "") -> DifficultyList:
    require_creator(actor, land)
    require_free_name(land.difficulty_lists.all(), name)
    return DifficultyList.objects.create(land=land, name=name, description=description)


@transaction.atomic
def show_to_players(*, actor: User, of: DifficultyList, is_shown: bool) -> None:
    require_creator(actor, of.land)
    of.is_shown = is_shown
    of.save(update_fields=["is_shown"])
    _renew_tab(of.land)


@transaction.atomic
def credit_list(*, actor: User, of: DifficultyList, credit: str) -> None:
    """Say whose rulings a list holds, or with no `credit` that they are the Land's own."""
    require_creator(actor, of.land)
    lock(of)
    if credit == of.credited_to:
        return
    if of.is_home or of.is_followed:
        raise ValidationError({"credited_to": "This list cannot be credited to anyone else."})
    of.credit, of.is_credited, of.source_key = credit, bool(credit), ""
    of.save(update_fields=["credit", "is_credited", "source_key"])
    following.restamp(of)


@transaction.atomic
def delete_list(*, actor: User, of: DifficultyList) -> None:
    """Entries that were used in play are not lost: they go, retired, to the home list."""
    require_creator(actor, of.land)
    lock(of)
    if of.is_home:
        raise ValidationError(HOME_STAYS)
    used = of.entries.filter(use_count__gt=0)
    if ids := list(used.values_list("pk", flat=True)):
        summary = f"Retired when “{of}” was deleted"
        EntryChange.objects.bulk_create(
            EntryChange(entry_id=pk, actor=actor, summary=summary) for pk in ids
        )
        following.let_go(of, used)
        used.update(list=home_list(of.land), retired_at=clock.now(), theirs=None)
    discard(of)
    _renew_tab(of.land)


def _renew_tab(land: Land) -> None:
    land.shows_difficulty = land.difficulty_lists.filter(is_shown=True).exists()
    land.save(update_fields=["shows_difficulty"])


class Lists(Kind[DifficultyList]):
    key = "difficulty"
    noun = "list"
    plural = "Difficulty lists"
    model = DifficultyList
    exchange = ListExchange()
    preview_template = "acts/difficulty/_preview.html"
    stylesheet = "css/difficulty.css"
    sharing_template = "acts/difficulty/_held.html"

    def works(self) -> ShareableQuerySet[DifficultyList]:
        return DifficultyList.objects.all()

    def land_of(self, work: DifficultyList) -> Land:
        return work.land

    def url_of(self, work: DifficultyList) -> str:
        return work.get_absolute_url()

    def fill(self, source: DifficultyList, into: DifficultyList, actor: User) -> None:
        if into.is_followed:
            entries = source.entries.filter(is_held=False).order_by("pk")
            ids = list(entries.values_list("pk", flat=True))
            if len(ids) > following.ROWS_AT_ONCE:
                following.mirror_later([into.pk], ids[0], ids[-1])
                return
            following.plan_following(list(entries), into).store(into)
            following.rejoin_moved(into)
        else:
            following.copy_entries(source, into, actor)

    def cut_loose(self, follower: DifficultyList) -> None:
        following.let_go(follower, follower.entries.all())

    def search(self, works: ShareableQuerySet[DifficultyList], words: str) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        entries = entries_matching(Entry.objects.released().filter(list__in=works), words)
        for pk in entries.values_list("list", flat=True).distinct():
            found[pk] = []
        for entry in entries.order_by("key")[:300]:
            if len(found[entry.list_id]) < 3:
                found[entry.list_id].append(f"{entry} {entry.ruling.rule}")
        return found

    def summaries(self, works: list[DifficultyList]) -> dict[int, str]:
        entries = Entry.objects.released().filter(list__in=works)
        counts = dict(entries.values_list("list").annotate(Count("pk")))
        sizes = {work.pk: counts.get(work.pk, 0) for work in works}
        return {pk: f"{size:,} entr{pluralize(size, 'y,ies')}" for pk, size in sizes.items()}

    def preview(self, work: DifficultyList, query: QueryDict) -> dict[str, Any]:
        words = query.get("q", "")
        page = page_of(entries_matching(work.entries.released(), words), query)
        abroad = Use.objects.filter(entry__origin__in=page.object_list).order_by()
        counts = dict(abroad.values_list("entry__origin").annotate(Count("pk")))
        rows = [(entry, entry.use_count + counts.get(entry.pk, 0)) for entry in page]
        return {"page": page, "rows": rows, "q": words}

    def sharing_context(self, work: DifficultyList, data: QueryDict) -> dict[str, Any]:
        held = work.entries.in_use().filter(is_held=True).order_by("key")
        return {"held": held[:HELD_SHOWN], "ticked": data.getlist("release")}

    def sharing_saved(self, work: DifficultyList, actor: User, data: QueryDict) -> None:
        ticked = [key for key in data.getlist("release") if key.isalnum()]
        entries = list(work.entries.filter(public_id__in=ticked))
        release_entries(actor=actor, of=work, entries=entries)

    def is_empty_to_others(self, work: DifficultyList) -> bool:
        return not work.entries.in_use().filter(is_held=False).exists()
