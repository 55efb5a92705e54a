import secrets
from typing import IO
from urllib.parse import urlencode

from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from acts.chronicle.edition import Edition
from acts.chronicle.export import FORMATS, write_export
from acts.chronicle.forms import ChronicleForm
from acts.chronicle.models import Export, ExportQuerySet
from acts.chronicle.writes import is_long, request_export
from acts.scenes.access import scene_to_read
from acts.scenes.models import Scene
from kh_site.jobs.outbox import is_pending
from kh_site.lands.access import land_to_read
from kh_site.lands.models import Land
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import Request

TICKET = "chronicle_ticket"


@require_http_methods(["GET", "HEAD", "POST"])
def land_chronicle(request: Request, slug: str) -> HttpResponseBase:
    return _chronicle(request, land_to_read(request.viewer, slug), None)


@require_http_methods(["GET", "HEAD", "POST"])
def scene_chronicle(request: Request, public_id: str) -> HttpResponseBase:
    scene = scene_to_read(request.viewer, public_id)
    return _chronicle(request, scene.land, scene)


@require_safe
def export(request: Request, public_id: str) -> HttpResponse:
    # Asked first: a job that ends between the two questions must not look like a failure.
    is_working = is_pending(_export(request, public_id).job_key)
    found = _export(request, public_id)
    if found.file:
        state = "ready" if found.may_be_read_by(request.viewer) else "stale"
    else:
        state = "working" if is_working else "failed"
    edition = found.edition(request.viewer)
    if found.scene:
        again = reverse("scene_chronicle", args=[found.scene.public_id])
    else:
        again = reverse("land_chronicle", args=[edition.land.slug])
    context = {
        "export": found,
        "book": edition,
        "land": found.land,
        "tab": "story",
        "state": state,
        "again": again,
    }
    return render(request, f"acts/chronicle/export.html{'#state' if request.htmx else ''}", context)


@require_safe
def export_file(request: Request, public_id: str) -> HttpResponseBase:
    found = _export(request, public_id)
    if not (found.file and found.may_be_read_by(request.viewer)):
        return redirect(found)
    try:
        file = found.file.open("rb")
    except FileNotFoundError:
        raise Http404 from None
    return _download(file, found.edition(request.viewer), found.format)


def _chronicle(request: Request, land: Land, scene: Scene | None) -> HttpResponseBase:
    """The form. A short chronicle also has an address of its own, such as `?format=epub`."""
    data = posted(request) or (request.GET if "format" in request.GET else None)
    form = ChronicleForm(data, request.viewer, land, scene)
    if form.is_valid():
        edition, format = form.edition(), form.cleaned_data["format"]
        if not is_long(edition):
            if request.method != "POST":
                return _download(write_export(edition, format), edition, format)
            chosen = {name: form[name].data for name in form.fields if form[name].data}
            return redirect(f"{request.path}?{urlencode(chosen)}")
        if request.method == "POST":
            ticket = request.session.setdefault(TICKET, secrets.token_hex(16))
            with refusals_on(form):
                return redirect(request_export(edition=edition, format=format, ticket=ticket))
    earlier = _own(request).filter(land=land, scene=scene).defer("contents").order_by("-pk")[:5]
    context = {"form": form, "land": land, "scene": scene, "earlier": earlier, "tab": "story"}
    return render(request, "acts/chronicle/choose.html", context)


def _own(request: Request) -> ExportQuerySet:
    return Export.objects.visible_to(request.viewer, request.session.get(TICKET, ""))


def _export(request: Request, public_id: str) -> Export:
    exports = _own(request).select_related("land", "scene").defer("contents")
    found = get_object_or_404(exports, public_id=public_id)
    if found.scene:
        scene_to_read(request.viewer, found.scene.public_id)
    return found


def _download(file: IO[bytes], edition: Edition, format: str) -> FileResponse:
    name = f"{edition.file_stem}.{format}"
    kind = FORMATS[format].media_type
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind)
