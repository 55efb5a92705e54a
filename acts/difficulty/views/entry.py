"""One entry: its page, its form, and what can be done to it."""

from collections.abc import Callable
from decimal import Decimal

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.difficulty import writes
from acts.difficulty.access import entry_to_run, list_to_run
from acts.difficulty.finding import Finder
from acts.difficulty.forms import EntryForm
from acts.difficulty.models import Use
from acts.difficulty.views.browse import USES_ON_A_PAGE
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.paging import paged
from kh_site.web.versions import lock_if_sent

ROW = "acts/difficulty/_entry_row.html"
STEPS_SHOWN = 6
CHANGES_SHOWN = 100


@signed_in_page
def show(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    entry = entry_to_run(request.viewer, slug, public_id)
    context = {"land": entry.land, "tab": "difficulty", "entry": entry}
    if request.htmx:
        return render(request, ROW, context | {"is_focused": True})
    uses = Use.objects.visible_to(request.viewer).filter(entry=entry)
    listed = uses.select_related("actor").defer("terms")
    ruling, start = entry.ruling, entry.beyond or Decimal(0)
    steps = [start + step * entry.per for step in range(STEPS_SHOWN)] if entry.per else []
    words = request.GET.get("merge", "").strip()
    finder = Finder(entry.land)
    near = finder.look_up(words, 7) if words else [s.entry for s in finder.suggest(entry.situation)]
    source = entry.origin or entry
    abroad = Use.objects.filter(entry__in=[source, *source.mirrors.all()]).exclude(land=entry.land)
    details = {
        "page": paged(listed, request.GET, USES_ON_A_PAGE),
        "values": uses.values_list("value").annotate(Count("pk")).order_by("value"),
        "abroad": abroad.aggregate(uses=Count("pk"), lands=Count("land", distinct=True)),
        "steps": [(ruling.measure(size), ruling.value_at(size)) for size in steps],
        "changes": entry.changes.select_related("actor")[:CHANGES_SHOWN],
        "was_released": entry.is_held and entry.changes.filter(summary=writes.HELD_BACK).exists(),
        "merge": words,
        "near": [other for other in near if other != entry],
        "other_lists": entry.land.difficulty_lists.exclude(pk=entry.list_id),
    }
    return render(request, "acts/difficulty/entry.html", context | details)


@signed_in_form
def add(request: SignedInRequest, slug: str, public_id: str | None = None) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    work = list_to_run(request.viewer, slug, public_id) if public_id else None
    form = EntryForm(posted(request), initial={"situation": request.GET.get("situation")})
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            into = work or writes.home_list(land)
            entry = writes.add_entry(actor=request.user, into=into, ruling=form.ruling)
            messages.success(request, f"Added “{entry}”, at {entry.ruling.rule}.")
            return redirect(request.path if "another" in request.POST else into)
    context = {"land": land, "tab": "difficulty", "work": work, "form": form}
    return render(request, "acts/difficulty/entry_form.html", context)


@signed_in_form
def edit(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    """On a page of its own, or in place of its row."""
    entry = entry_to_run(request.viewer, slug, public_id)
    if request.method == "POST":
        lock_if_sent(request, entry.list)  # as every writer of an entry does first
        entry.refresh_from_db()
    form = EntryForm(posted(request), initial=vars(entry.ruling), auto_id=f"{public_id}-%s")
    if form.is_valid():
        with refusals_on(form):
            writes.edit_entry(actor=request.user, entry=entry, ruling=form.ruling)
            return redirect(entry)
    context = {"land": entry.land, "tab": "difficulty", "entry": entry, "form": form}
    template = f"{ROW}#editing" if request.htmx else "acts/difficulty/entry_form.html"
    return render(request, template, context)


@signed_in_action
def act_on(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    actor, viewer = request.user, request.viewer
    entry, into = entry_to_run(viewer, slug, public_id), request.POST.get("into", "")
    deeds: dict[str, Callable[[], None]] = {
        "retire": lambda: writes.retire_entry(actor=actor, entry=entry),
        "restore": lambda: writes.restore_entry(actor=actor, entry=entry),
        "hold": lambda: writes.hold_entry(actor=actor, entry=entry),
        "release": lambda: writes.release_entries(actor=actor, of=entry.list, entries=[entry]),
        "follow": lambda: writes.drop_override(actor=actor, entry=entry),
        "move": lambda: writes.move_entry(
            actor=actor, entry=entry, into=list_to_run(viewer, slug, into)
        ),
        "merge": lambda: writes.merge_entries(
            actor=actor, duplicate=entry, into=entry_to_run(viewer, slug, into)
        ),
    }
    if (deed := request.POST.get("do", "")) not in deeds:
        raise Http404
    try:
        deeds[deed]()
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
        return redirect(entry)
    if deed == "merge" and entry.merged_into:
        messages.success(request, f"“{entry}” is merged into “{entry.merged_into}”.")
        if "tidying" in request.POST:
            return redirect("difficulty_duplicates", slug)
        return redirect(entry.merged_into)
    return redirect(entry)
