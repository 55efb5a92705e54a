"""Views for the scenes that a result opens: a split of the party, or a prepared scene."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acts.desk.forms import GoingForm, SplitForm
from acts.desk.page import render_drawer
from acts.desk.seat import Seat, seat_at
from acts.desk.writes.next_scenes import stage_opening, stage_split
from acts.preparing.models import PreparedScene, PreparedSceneQuerySet
from characters.sheets.models import Character
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page


@signed_in_page
def next_scenes(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    staged = {change.prepared_id for change in seat.changes}
    ready = _unopened(seat).exclude(pk__in=staged - {None}).only("public_id", "title", "adventure")
    return render_drawer(
        request,
        seat,
        "acts/desk/drawer/next_scenes.html",
        openings=[change for change in seat.changes if change.kind == change.Kind.OPEN],
        staying=_staying(seat),
        ready=sorted(ready, key=lambda one: (one.adventure != seat.scene.group, one.adventure)),
    )


@signed_in_form
def split(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    privacy = "cast" if seat.scene.is_private else "land"
    form = SplitForm(seat, posted(request), initial={"is_private": privacy})
    if form.is_valid():
        with refusals_on(form):
            stage_split(actor=request.user, scene=seat.scene, **form.cleaned_data)
            return redirect("desk_next_scenes", public_id)
    return render_drawer(request, seat, "acts/desk/drawer/split.html", form=form)


@signed_in_form
def open_next(request: SignedInRequest, public_id: str, prepared_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    own = PreparedScene.objects.visible_to(request.viewer).filter(land=seat.scene.land)
    prepared = get_object_or_404(own, public_id=prepared_id)
    cast = list(prepared.cast.active())
    moves = [c.character for c in seat.changes if c.prepared == prepared and c.character]
    # A scene that was prepared for nobody in particular is for those who are still here.
    going = moves or (cast if any(not one.is_npc for one in cast) else _staying(seat))
    form = GoingForm(seat, posted(request), initial={"going": [one.public_id for one in going]})
    if form.is_valid():
        with refusals_on(form):
            stage_opening(
                actor=request.user, scene=seat.scene, prepared=prepared, **form.cleaned_data
            )
            return redirect("desk_next_scenes", public_id)
    template = "acts/desk/drawer/open_next.html"
    return render_drawer(request, seat, template, form=form, prepared=prepared, its_cast=cast)


def _unopened(seat: Seat) -> PreparedSceneQuerySet:
    return PreparedScene.objects.visible_to(seat.viewer).filter(land=seat.scene.land).unopened()


def _staying(seat: Seat) -> list[Character]:
    """The Player Characters whom the result sends nowhere."""
    going = {change.character for change in seat.changes if change.prepared}
    return [one for one in seat.cast if not one.is_npc and one not in going]
