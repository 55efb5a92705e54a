"""Views for previewing and publishing a result."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from acts.desk.forms import ResultForm
from acts.desk.page import render_desk, render_drawer
from acts.desk.seat import Seat, desk_url, seat_at
from acts.desk.writes.publishing import publish_from_desk
from acts.scenes.models import Post, Scene
from acts.scenes.thread import Thread
from acts.scenes.unread import mark_answered
from acts.scenes.writes import rolled_back
from acts.scenes.writes.drafts import check_still_private
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action

#: How many posts a preview shows before the result, for a Player's view of how it follows on.
LEAD_IN = 3
ANSWERED_NONE = (
    "It answered no order, so those here still wait. If it was meant to, "
    "retract it under Previous result, tick them under Answers and publish it again."
)


@signed_in_action
def publish(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    form, is_preview = ResultForm(seat, request.POST), "preview" in request.POST
    preview: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            if not is_preview:
                return _onward(request, seat, _publish(request, form, with_news=True))
            with rolled_back():
                preview = _as_seen(request, form, _publish(request, form, with_news=False))
    if is_preview and request.htmx:
        problems = [message for errors in form.errors.values() for message in errors]
        template = "acts/desk/drawer/preview.html"
        return render_drawer(request, seat, template, problems=problems, preview=preview)
    has_news = form.has_error(NON_FIELD_ERRORS, "stale")
    seat = seat_at(request, public_id)
    for queued in seat.queued_orders:
        queued.is_ticked = queued.id in request.POST.getlist("answers")
    for one in seat.to_tell:
        if one.act.public_id in form.versions_of("act"):
            one.is_ticked = one.act.public_id in request.POST.getlist("tells")
    return render_desk(request, seat, result_form=form, preview=preview, was_told=has_news)


def _publish(request: SignedInRequest, form: ResultForm, *, with_news: bool) -> Post:
    check_still_private(form.seat.scene, form.versions if with_news else {})
    read = form.versions_of("order") if with_news else {}
    return publish_from_desk(
        actor=request.user,
        scene=form.seat.scene,
        body=form.cleaned_data["body"],
        orders={queued.order: read.get(queued.id) for queued in form.answered()},
        speaker=form.character("speaker"),
        due_at=form.cleaned_data["deadline"],
        last_result_at=form.last_result_at if with_news else None,
        tells=request.POST.getlist("tells"),
        acts_seen=form.versions_of("act") if with_news and form.last_result_at else None,
        changes_seen=form.versions.get("changes") if with_news else None,
        closes="close" in request.POST,
    )


def _as_seen(request: SignedInRequest, form: ResultForm, result: Post) -> dict[str, Any]:
    """The end of the scene, through the same door that will serve the chosen Player."""
    character = form.character("view_as")
    reader = (
        Viewer.borrowed_from(character.player, character.land_id) if character else request.viewer
    )
    entries = Thread(reader, result.scene).before().entries
    return {
        "character": character,
        "reader": reader,
        "result": [entry for entry in entries if entry.post == result],
        "before": [entry for entry in entries if entry.post != result][-LEAD_IN:],
    }


def _onward(request: SignedInRequest, seat: Seat, result: Post) -> HttpResponse:
    mark_answered(request.viewer, result)
    link = result.get_absolute_url()
    news = format_html('Published. <a href="{}">Read it in {}</a>.', link, seat.scene)
    for opened in Scene.objects.filter(preparation__in=result.changes.values("prepared")):
        news += format_html(' <a href="{}">{}</a> is open.', opened.get_absolute_url(), opened)
    if seat.scene.closed_at:
        news += format_html(" {} is closed.", seat.scene)
    are_waiting = not seat.scene.closed_at and seat.scene.orders.waiting().exists()
    if are_waiting and not request.POST.get("answers"):
        messages.warning(request, format_html("{} {}", news, ANSWERED_NONE))
    else:
        messages.success(request, news)
    return redirect(desk_url(seat.scene) if are_waiting else "desk")
