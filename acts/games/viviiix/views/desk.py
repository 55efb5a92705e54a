"""Views for calling, correcting and calling off a check."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.desk.edits import order_as_edited
from acts.desk.models import Act
from acts.desk.page import render_desk
from acts.games.roll_form import same_seat, seat_playing
from acts.games.sheet_access import character_to_set_up
from acts.games.viviiix import KEY
from acts.games.viviiix.check import Check
from acts.games.viviiix.forms.panel import CheckCorrectionForm, PanelForm
from acts.games.viviiix.writes.checks import call_check, call_off, correct_check, toss_die
from acts.games.viviiix.writes.sheets import rule_on_growth
from characters.sheets.models import Character
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.versions import shown_number


@signed_in_action
def roll(request: SignedInRequest, public_id: str) -> HttpResponse:
    panel = PanelForm.sent(request, seat_playing(request, public_id, KEY))
    if panel.is_rolling and panel.check:
        data = panel.cleaned_data
        with refusals_on(panel):
            act = call_check(
                actor=request.user,
                check=panel.check,
                prompt=data["prompt"],
                question=data["question"],
                tosses_now=data["tosser"] == "creator",
                picks=panel.picker.picks,
                **panel.occasion,
            )
            return panel.after(act)
    return panel.show(request, "acts/games/viviiix/_odds.html")


@signed_in_action
def stand_in(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Toss for a late Player, or call the check off."""
    act = _check_to_run(request, public_id)
    try:
        if "call-off" in request.POST:
            call_off(actor=request.user, act=act)
        for toss in act.tosses.waiting():
            if str(toss.side) == request.POST.get("side"):
                toss_die(actor=request.user, toss=toss)
    except ValidationError as refusal:
        return _back(request, act, refusal)
    return _back(request, act)


@signed_in_action
def grow(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_set_up(request.viewer, public_id, KEY)
    stat, agrees = request.POST.get("stat", ""), "agree" in request.POST
    try:
        rule_on_growth(
            actor=request.user,
            character=character,
            stat=stat,
            agrees=agrees,
            value_shown=shown_number(request.POST, "stat"),
        )
    except ValidationError as refusal:
        return _back(request, character, refusal)
    return _back(request, character)


@signed_in_form
def correct(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = _check_to_run(request, public_id)
    check = Check.from_data(act.details)
    form = CheckCorrectionForm(posted(request), initial={"threshold": check.threshold})
    if form.is_valid():
        data = form.cleaned_data
        with refusals_on(form):
            correct_check(
                actor=request.user,
                act=act,
                version=form.version,
                order_version=form.order_version,
                modifier=data["modifier"] or 0,
                threshold=data["threshold"],
                reason=data["reason"],
            )
            return redirect(act)
    context = {"act": act, "check": check, "form": form, "land": act.land, "tab": "record"}
    context["edited"] = order_as_edited(act)
    return render(request, "acts/games/viviiix/correct.html", context)


def _check_to_run(request: SignedInRequest, public_id: str) -> Act:
    acts = Act.objects.run_by(request.viewer).select_related("land", "scene__land", "character")
    return get_object_or_404(acts, public_id=public_id, game=KEY)


def _back(
    request: SignedInRequest, page: Act | Character, refusal: ValidationError | None = None
) -> HttpResponse:
    """To the desk, if the button was pressed there, or else to the page that it was on."""
    if scene_id := request.POST.get("desk", ""):
        seat = seat_playing(request, scene_id, KEY)
        if refusal:
            return render_desk(request, seat, refusal=refusal.messages[0])
        return same_seat(seat, rolled=page if isinstance(page, Act) else None)
    if refusal:
        messages.error(request, refusal.messages[0])
    return redirect(page)
