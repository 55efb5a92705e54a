from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import render

from acts.binder.at_hand import at_hand
from acts.binder.finding import find
from acts.binder.forms import BinderForm
from acts.binder.items import Kind, Section
from acts.binder.showing import show
from acts.desk.page import render_drawer
from acts.desk.seat import Seat, seat_at
from acts.search.finding import COUNTED
from kh_site.web.http import SignedInRequest, signed_in_page


@signed_in_page
def binder(request: SignedInRequest, public_id: str) -> HttpResponse:
    """A list, or one thing whole: that which `show` names or, with `first`, the first found."""
    seat, form = seat_at(request, public_id), BinderForm(request.GET)
    key = request.GET.get("show", "")
    sections = _sections(seat, form) if not key and form.is_valid() else []
    if sections and "first" in request.GET:
        key = sections[0].items[0].key
    context = {
        "form": form,
        "sections": sections,
        "counted": COUNTED,
        "shown": key,
        "here": f"{request.path}?{urlencode(form.data)}",
    }
    if key:
        kind, _, shown_id = key.partition(":")
        if kind not in Kind.values or not shown_id.isalnum():
            raise Http404
        context |= {"sections": []} | show(seat.viewer, seat.scene.land, Kind(kind), shown_id)
    if request.htmx and request.htmx.target == "binder-body":
        # The search box is never swapped, since the Creator may still be typing in it.
        context |= {"scene": seat.scene, "land": seat.scene.land}
        return render(request, "acts/binder/_body.html", context)
    return render_drawer(request, seat, "acts/binder/binder.html", **context)


def _sections(seat: Seat, form: BinderForm) -> list[Section]:
    terms, only = form.cleaned_data["q"], form.cleaned_data["only"]
    if terms or only:
        return find(seat.viewer, seat.scene.land, terms, only)
    return at_hand(seat.viewer, seat.scene)
