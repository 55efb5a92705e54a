"""Views for handling an order without a roll."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse

from acts.desk import writes
from acts.desk.forms import AnswerForm, ReturnForm
from acts.desk.page import render_desk
from acts.desk.seat import Seat, back_to_desk, seat_at
from acts.scenes.models import Order
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action
from kh_site.web.versions import check_version, shown_in, shown_number


@signed_in_action
def no_act(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat, order = _in_hand(request, public_id)
    version = _version_shown(request)
    try:
        writes.rule_no_act(actor=request.user, order=order, version=version)
    except ValidationError as error:
        return render_desk(request, seat, refusal=error.messages[0])
    return back_to_desk(seat.scene)


@signed_in_action
def tick(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat, order = _in_hand(request, public_id)
    is_ticked = order.post.public_id in request.POST.getlist("answers")
    writes.tick_order(actor=request.user, order=order, ticked=is_ticked)
    return HttpResponse(status=204) if request.htmx else back_to_desk(seat.scene)


@signed_in_action
def hand_back(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat, order = _in_hand(request, public_id)
    form = ReturnForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            writes.hand_back(
                actor=request.user,
                order=order,
                version=_version_shown(request),
                **form.cleaned_data,
            )
            return back_to_desk(seat.scene)
    return render_desk(request, seat, return_form=form)


@signed_in_action
def answer(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat, order = _in_hand(request, public_id)
    form = AnswerForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            check_version(
                shown_in(request.POST).get("answered"),
                seat.queued and seat.queued.is_ooc_answered,
                "Not sent again: an answer of yours has arrived. Send again to add this to it.",
            )
            writes.answer_question(
                actor=request.user,
                order=order,
                version=_version_shown(request),
                **form.cleaned_data,
            )
            return back_to_desk(seat.scene, stay_on=order)
    return render_desk(request, seat, answer_form=form)


def _version_shown(request: SignedInRequest) -> int | None:
    return shown_number(request.POST, "order")


def _in_hand(request: SignedInRequest, public_id: str) -> tuple[Seat, Order]:
    seat = seat_at(request, public_id)
    if not request.POST.get("order") or seat.order is None:
        raise Http404
    return seat, seat.order
