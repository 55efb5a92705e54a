"""The desk as a whole page, or as the parts of it that htmx renews."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import reswap, retarget

from acts.desk.edits import change_in
from acts.desk.forms import ResultForm
from acts.desk.happened import what_happened
from acts.desk.models import Act
from acts.desk.models.act import QUESTION_LIMIT
from acts.desk.queue import count_waiting, next_elsewhere
from acts.desk.queued import ORDERS_SHOWN
from acts.desk.seat import NO_ORDER, Seat, desk_url, seat_at
from acts.desk.writes.asides import asks_in_private
from kh_site.web.http import Request


def render_desk(request: Request, seat: Seat, **given: Any) -> HttpResponse:
    """`given` overrides the context: a form with its errors, say, or a `refusal`.

    With `middle`, that template fills the middle column in place of an order and its panel.
    """
    context = side_columns(seat) | ({} if "middle" in given else _middle_column(seat))
    if context.get("has_panel"):
        context |= seat.game.panel_context(seat)
    context |= given
    if not context.get("has_panel"):
        # A roll was sent for an order that has gone, and its panel with it.
        context["unrolled"] = request.POST.get("question", "")[:QUESTION_LIMIT]
    if not request.htmx:
        if "result_form" not in context:
            context["result_form"] = ResultForm(seat)
        return render(request, "acts/desk/desk.html", context)
    # The result box is never swapped, so no request can cost a word of it.
    response = render(request, "acts/desk/_renewal.html", context)
    if request.method == "GET":
        response["HX-Replace-Url"] = request.get_full_path()
    return reswap(retarget(response, "#resolution"), "outerHTML")


def render_drawer(request: Request, seat: Seat, template: str, **given: Any) -> HttpResponse:
    """Something to look at beside the result box. Without JavaScript it is a page."""
    frame = "acts/desk/drawer/_frame.html" if request.htmx else "acts/desk/drawer/page.html"
    context = _basics(seat) | {"frame": frame} | given
    response = render(request, template, context)
    return reswap(retarget(response, "#drawer"), "innerHTML")


def refuse_for_act(request: Request, act: Act, error: ValidationError) -> HttpResponse:
    """Say why a button on an Act did nothing, at the desk or on the Act's page, where it was."""
    if "order" in request.POST:
        seat = seat_at(request, act.scene.public_id)
        return render_desk(request, seat, refusal=error.messages[0])
    messages.error(request, error.messages[0])
    return redirect(act)


def side_columns(seat: Seat) -> dict[str, Any]:
    is_cut_short = len(seat.queued_orders) >= ORDERS_SHOWN
    more = count_waiting(seat.viewer, seat.scene) - len(seat.queued_orders) if is_cut_short else 0
    return _basics(seat) | {"open_acts": seat.open_acts, "more_orders": more}


def _basics(seat: Seat) -> dict[str, Any]:
    scene = seat.scene
    return {
        "seat": seat,
        "scene": scene,
        "land": scene.land,
        "game": seat.game,
        "desk_url": desk_url(scene),
    }


def _middle_column(seat: Seat) -> dict[str, Any]:
    queued, is_free = seat.queued, seat.params.get("order") == NO_ORDER
    on_show = seat.with_partners(seat.acts) if queued or is_free else []
    context: dict[str, Any] = {
        "queued": queued,
        "is_free": is_free,
        # For a form that comes back to the desk as it is now.
        "place": queued.id if queued else NO_ORDER if is_free else "",
        "has_panel": not seat.scene.closed_at and (queued.is_waiting if queued else is_free),
        "act_groups": on_show,
        "just_rolled": _just_rolled(seat, on_show),
    }
    if queued:
        context["change"] = change_in(queued)
        if queued.order.has_ooc:
            context["is_asked_privately"] = asks_in_private(queued.order)
    elif not is_free:
        context |= place_to_write(seat)
    return context


def place_to_write(seat: Seat) -> dict[str, Any]:
    waits = (act.waiting_on for act in seat.open_acts if act.waiting_on)
    return {
        "is_writing": True,
        "waiting_on": list(dict.fromkeys(waits)),
        "happened": what_happened(seat),
        "elsewhere": next_elsewhere(seat.viewer, seat.scene),
    }


def _just_rolled(seat: Seat, on_show: list[list[Act]]) -> list[list[Act]]:
    named = [act for act in seat.open_acts if act.public_id == seat.params.get("rolled")]
    return [group for group in seat.with_partners(named) if group not in on_show]
