"""Pasting a link from another site, its preview, and the page of one that is followed."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kh_site.lands.access import land_to_run
from kh_site.sharing import remote as writes
from kh_site.sharing.fetching import read_offer
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.forms import AddressForm
from kh_site.sharing.kinds import Kind, kind_or_404
from kh_site.sharing.models import Remote
from kh_site.sharing.writes import follower_of
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import shown_in

RETIRED_SHOWN = 200


@signed_in_form
def add(request: SignedInRequest, kind: str, slug: str) -> HttpResponse:
    of, land = kind_or_404(kind), land_to_run(request.viewer, slug)
    if not of.fits(land):
        raise Http404
    form = AddressForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            url = form.cleaned_data["url"]
            remote = writes.add_address(actor=request.user, land=land, kind=of, url=url)
            writes.check_soon(actor=request.user, remote=remote)
            return redirect(remote)
    context = {"land": land, "tab": of.key, "kind": of, "form": form}
    return render(request, "kh_site/sharing/remote_add.html", context)


@signed_in_form
def show(request: SignedInRequest, kind: str, public_id: str) -> HttpResponse:
    of, remotes = kind_or_404(kind), Remote.objects.visible_to(request.viewer)
    remote = get_object_or_404(remotes, kind=kind, public_id=public_id)
    if request.method == "POST":
        try:
            return redirect(_act(request, of, remote))
        except writes.StalePreview as refusal:
            writes.preview_again(actor=request.user, remote=remote)
            messages.error(request, f"{refusal.messages[0]} Here is a new preview.")
        except ValidationError as refusal:
            messages.error(request, refusal.messages[0])
        except Refused as refusal:
            messages.error(request, refusal.faults[0])
        return redirect(request.path)
    # Asked first, so that a check which ends meanwhile is not taken for one that found nothing.
    is_checking = writes.is_being_checked(remote)
    if request.htmx:
        return HttpResponse(status=204, headers={} if is_checking else {"HX-Refresh": "true"})
    remote, work = get_object_or_404(remotes, pk=remote.pk), writes.follower_at(remote)
    context: dict[str, Any] = {"land": remote.land, "tab": of.key, "kind": of, "remote": remote}
    context |= {"is_checking": is_checking, "work": work, "back": work and of.url_of(work)}
    if remote.waiting:
        offer = read_offer(remote, remote.waiting)
        context |= of.exchange.preview(offer.contents, remote.land, request.GET)
        retired = of.exchange.mass_retirement(offer.contents, work) if work else []
        context |= {
            "offer": offer,
            "earlier": follower_of(of, remote.land, offer.lasting_id),
            "retired": retired[:RETIRED_SHOWN],
            "retired_count": len(retired),
        }
    template = "remote.html" if work else "remote_preview.html"
    return render(request, f"kh_site/sharing/{template}", context)


def _act(request: SignedInRequest, kind: Kind[Any], remote: Remote) -> str:
    """Do what the button asks, and say where to go next."""
    actor, action = request.user, request.POST.get("do")
    shown = shown_in(request.POST).get("file")
    if action == "follow":
        work = writes.follow_remote(actor=actor, remote=remote, shown=shown)
        messages.success(request, f"{remote.land} now follows “{work}”.")
    elif action == "copy":
        work = writes.copy_remote(actor=actor, remote=remote, shown=shown)
        messages.success(request, f"{remote.land} has a copy of “{work}”.")
    elif action in ("retire", "keep"):
        work = writes.accept_change(
            actor=actor, remote=remote, keeps_missing=action == "keep", shown=shown
        )
        messages.success(request, f"“{work}” is up to date.")
    else:
        writes.check_soon(actor=actor, remote=remote)
        return request.path
    return kind.url_of(work)
