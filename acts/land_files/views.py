"""Exporting a Land from its settings, importing one, and following either."""

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from acts.land_files import writes
from acts.land_files.forms import ImportForm
from acts.land_files.models import Transfer
from kh_site.accounts.policy import may_found_land
from kh_site.jobs.outbox import is_pending
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page


@signed_in_form
def export_land(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect(writes.request_export(actor=request.user, land=land))
    own = Transfer.objects.visible_to(request.viewer).filter(land=land, is_import=False, refusal="")
    context = {"land": land, "tab": "settings", "earlier": own.order_by("-pk")[:5]}
    return render(request, "acts/land_files/export.html", context)


@signed_in_form
def import_land(request: SignedInRequest) -> HttpResponse:
    if not may_found_land(request.user):
        raise PermissionDenied(writes.NOT_A_FOUNDER)
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(writes.request_import(actor=request.user, **form.cleaned_data))
    context = {"form": form, "under_way": writes.import_under_way(request.user)}
    return render(request, "acts/land_files/import.html", context)


@signed_in_page
def transfer(request: SignedInRequest, public_id: str) -> HttpResponse:
    # Asked first: a job that ends between the two questions must not look like a failure.
    is_working = is_pending(_transfer(request, public_id).job_key)
    found = _transfer(request, public_id)
    if found.ended_at and not found.refusal:
        state = "done"
    else:
        state = "working" if is_working and not found.refusal else "failed"
    land = found.land if found.land_id in request.viewer.creator_of else None
    if state == "done" and land is None:
        raise Http404
    context = {"transfer": found, "state": state, "land": land, "tab": "settings"}
    page = "importing" if found.is_import else "exporting"
    return render(
        request, f"acts/land_files/{page}.html{'#state' if request.htmx else ''}", context
    )


@signed_in_page
def download(request: SignedInRequest, public_id: str) -> HttpResponseBase:
    found = _transfer(request, public_id)
    if found.is_import or not found.file:
        return redirect(found)
    try:
        file = found.file.open("rb")
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(file, as_attachment=True, filename=found.file_name)


def _transfer(request: SignedInRequest, public_id: str) -> Transfer:
    own = Transfer.objects.visible_to(request.viewer).select_related("land")
    return get_object_or_404(own, public_id=public_id)
