"""Views for the desk's drawers: notes, plain dice, the last result and proxy orders."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import reswap

from acts.desk.forms import NotesForm, PlainRollForm, ProxyForm
from acts.desk.models import PlainRoll, SceneNotes
from acts.desk.page import render_drawer
from acts.desk.seat import back_to_desk, seat_at
from acts.desk.stand_in import check_stand_in, last_order
from acts.desk.writes import roll_plain, save_notes
from acts.preparing.models import PreparedScene
from acts.scenes.models import Post
from acts.scenes.reading import entries
from acts.scenes.thread import posts_of
from acts.scenes.writes import submit_order
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page
from kh_site.web.versions import shown_number

PLAIN_ROLLS_SHOWN = 12


@signed_in_page
def previous(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    results = posts_of(request.viewer, seat.scene).filter(kind=Post.Kind.RESULT)
    latest = results.order_by("-posted_at")
    retracted = [post for post in latest[:1] if post.withdrawn_at]
    shown = entries(request.viewer, [*latest.standing()[:1], *retracted])
    template = "acts/desk/drawer/previous.html"
    return render_drawer(request, seat, template, entries=shown, retracted=retracted)


@signed_in_form
def notes(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    form, version = NotesForm(posted(request)), shown_number(request.POST, "notes")
    if form.is_valid():
        text = form.cleaned_data["notes"]
        with refusals_on(form):
            save_notes(actor=request.user, scene=seat.scene, text=text, version=version)
            if not request.htmx:
                return redirect(request.path)
    stored = SceneNotes.objects.visible_to(request.viewer).filter(scene=seat.scene).first()
    form.initial["notes"] = stored.text if stored else ""
    context = {"form": form, "stored": stored, "version_sent": version}
    if form.is_bound and request.htmx:
        # Only the line under the box is renewed, since the writer may still be typing.
        return reswap(render(request, "acts/desk/drawer/_notes_status.html", context), "innerHTML")
    prepared = PreparedScene.objects.visible_to(request.viewer).filter(scene=seat.scene).first()
    return render_drawer(request, seat, "acts/desk/drawer/notes.html", prepared=prepared, **context)


@signed_in_form
def plain_rolls(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    form = PlainRollForm(posted(request))
    if form.is_valid():
        roll_plain(actor=request.user, scene=seat.scene, **form.cleaned_data)
        return redirect(request.path)
    own = PlainRoll.objects.visible_to(request.viewer).filter(scene=seat.scene)
    rolls = list(own.select_related("rolled_by")[:PLAIN_ROLLS_SHOWN])
    form.initial["dice"] = rolls[0].dice if rolls else ""
    return render_drawer(request, seat, "acts/desk/drawer/plain_rolls.html", form=form, rolls=rolls)


@signed_in_form
def stand_in(request: SignedInRequest, public_id: str, character_id: str) -> HttpResponse:
    """Send an order for a Player who has vanished."""
    seat = seat_at(request, public_id)
    character = get_object_or_404(seat.scene.cast().exclude(player=None), public_id=character_id)
    form = ProxyForm(posted(request), auto_id="stand_in_%s")
    if form.is_valid():
        with refusals_on(form):
            check_stand_in(seat.scene, character, request.POST)
            order = submit_order(
                actor=request.user, scene=seat.scene, character=character, **form.cleaned_data
            )
            return back_to_desk(seat.scene, stay_on=order)
    template = "acts/desk/drawer/stand_in.html"
    last = last_order(seat.scene, character)
    return render_drawer(request, seat, template, form=form, character=character, last_order=last)


@signed_in_page
def pinned(request: SignedInRequest, public_id: str) -> HttpResponse:
    return render_drawer(request, seat_at(request, public_id), "acts/desk/drawer/pinned.html")
