"""Starting, describing, deleting, importing and exporting a list."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.difficulty import lists
from acts.difficulty.access import list_to_run
from acts.difficulty.exporting import export_of
from acts.difficulty.forms import ListForm
from acts.difficulty.models import Entry
from acts.difficulty.views.import_page import import_page
from kh_site.lands.access import land_to_run
from kh_site.sharing.documents import heading_of
from kh_site.sharing.files.pages import download
from kh_site.sharing.writes import describe
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.versions import lock_if_sent


@signed_in_form
def settings(request: SignedInRequest, slug: str, public_id: str | None = None) -> HttpResponse:
    """For a new list, or one that there is."""
    land, actor = land_to_run(request.viewer, slug), request.user
    work = list_to_run(request.viewer, slug, public_id) if public_id else None
    if work:
        lock_if_sent(request, work)
    form = ListForm(posted(request), initial=vars(work) if work else None)
    if form.is_valid():
        name, description = form.cleaned_data["name"], form.cleaned_data["description"]
        with refusals_on(form), transaction.atomic():
            saved = work or lists.start_list(actor=actor, land=land, name=name)
            describe(actor=actor, work=saved, name=name, description=description)
            lists.show_to_players(actor=actor, of=saved, is_shown=form.cleaned_data["is_shown"])
            return redirect(saved)
    context = {"land": land, "tab": "difficulty", "work": work, "form": form}
    return render(request, "acts/difficulty/list_settings.html", context)


@signed_in_action
def delete(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    work = list_to_run(request.viewer, slug, public_id)
    if work.is_home:
        messages.error(request, lists.HOME_STAYS)
        return redirect(work)
    lists.delete_list(actor=request.user, of=work)
    messages.success(request, f"“{work}” is deleted.")
    return redirect("difficulty", slug)


@signed_in_form
def bring_in(request: SignedInRequest, slug: str, public_id: str | None = None) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    work = list_to_run(request.viewer, slug, public_id) if public_id else None
    return import_page(request, land, work)


@signed_in_page
def export(
    request: SignedInRequest, slug: str, form: str, public_id: str | None = None
) -> HttpResponse:
    """Of one list, or of the whole Land."""
    land = land_to_run(request.viewer, slug)
    work = list_to_run(request.viewer, slug, public_id) if public_id else None
    entries = work.entries.all() if work else Entry.objects.filter(land=land)
    file = export_of(
        entries.in_use().prefetch_related("list"),
        with_held=request.GET.get("held") == "yes",
        names_lists=True,
        as_json=form == "json",
    )
    about = {"name": f"{land} difficulty"} | heading_of(land, work)
    return download(form, about.pop("name"), file.columns, file.rows, **about)
