"""Making and revoking a link, and what it shows to whoever has it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kh_site.sharing import links
from kh_site.sharing.files.pages import download
from kh_site.sharing.kinds import kind_of, kind_or_404
from kh_site.sharing.models import Shareable
from kh_site.web.forms import refusal_as_message
from kh_site.web.http import Request, SignedInRequest, signed_in_action
from kh_site.web.versions import shown_in

JSON = "application/json"


@signed_in_action
def change_link(request: SignedInRequest, kind: str, public_id: str) -> HttpResponse:
    works = kind_or_404(kind).works().run_by(request.viewer)
    work = get_object_or_404(works, public_id=public_id)
    with refusal_as_message(request):
        if request.POST.get("do") == "revoke":
            shown = shown_in(request.POST).get("link")
            links.revoke_link(actor=request.user, work=work, shown=shown)
            messages.success(request, "The link is revoked. Its followers keep what they have.")
        else:
            links.make_link(actor=request.user, work=work)
            return redirect(reverse("library_share", args=[kind, public_id], fragment="link"))
    return redirect("library_share", kind, public_id)


@require_safe
@never_cache
def linked(request: Request, kind: str, token: str, form: str = "") -> HttpResponse:
    """A page for a browser, and the JSON export for a site that asks for that."""
    if not (work := links.linked_work(kind_or_404(kind), token)):
        return render(request, "kh_site/sharing/link_gone.html", status=404)
    if form == "json":
        response = json_download(work)
    elif form:
        exchange = kind_of(work).exchange
        response = download(form, work.name, exchange.columns, exchange.as_rows(work))
    elif request.get_preferred_type(["text/html", JSON]) == JSON:
        response = HttpResponse(links.encoded_export_of(work), JSON)
    else:
        response = _page(request, work)
    response["Vary"] = "Accept"
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def json_download(work: Shareable) -> HttpResponse:
    name = f"{slugify(work.name, allow_unicode=True) or kind_of(work).noun}.json"
    disposition = content_disposition_header(True, name) or "attachment"
    return HttpResponse(
        links.encoded_export_of(work), JSON, headers={"Content-Disposition": disposition}
    )


def _page(request: Request, work: Shareable) -> HttpResponse:
    kind = kind_of(work)
    home = kind.land_of(work)
    preview = kind.exchange.preview(kind.exchange.contents_of(work), home, request.GET)
    # Without the site's menu: its sign-out form cannot be sent from a page that has no referrer.
    context = {"kind": kind, "work": work, "link": links.link_of(work), "viewer": None}
    return render(request, "kh_site/sharing/linked.html", context | preview)
