"""Krendel at the desk: the roll, its correction, the rounds, and foes made on the spot."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.desk.edits import order_as_edited
from acts.desk.models import Act
from acts.desk.page import render_desk
from acts.desk.seat import Seat
from acts.games.krendel import KEY
from acts.games.krendel.card import Card
from acts.games.krendel.forms.panel import PanelForm, SkillTestCorrectionForm
from acts.games.krendel.forms.sheets import FoeForm
from acts.games.krendel.models import SkillTest
from acts.games.krendel.views.choosing import try_choice
from acts.games.krendel.writes.playing import correct_test, roll_test
from acts.games.krendel.writes.rounds import ALLOWANCES, begin_round, end_rounds, mark_turn
from acts.games.krendel.writes.sheets import award_karma, make_foe
from acts.games.roll_form import same_seat, seat_playing
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.versions import shown_in, shown_number


@signed_in_action
def roll(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, KEY)
    panel = PanelForm.sent(request, seat)
    if panel.is_rolling and panel.plan:
        with refusals_on(panel):
            test = roll_test(actor=request.user, plan=panel.plan, **panel.occasion)
            return panel.after(test.act, stay=bool(test.waiting_since and not test.chooser))
    return panel.show(request, "acts/games/krendel/_odds.html")


@signed_in_action
def choose(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, KEY)
    test, refused = try_choice(request, request.POST.get("test", ""))
    if refused is None:
        return same_seat(seat, rolled=test.act)
    given: dict[str, Any] = {"refused": {test.pk: refused}}
    if test.act not in seat.acts:
        # It is another order's, or has left the desk, and the refusal is drawn on its card.
        acts = Act.objects.filter(pk=test.pk, scene=seat.scene).to_show(seat.game)
        given["just_rolled"] = [[act] for act in acts]
    return render_desk(request, seat, **given)


@signed_in_form
def correct(request: SignedInRequest, public_id: str) -> HttpResponse:
    tests = SkillTest.objects.run_by(request.viewer).to_show()
    test = get_object_or_404(tests, act__public_id=public_id)
    form = SkillTestCorrectionForm(posted(request))
    if form.is_valid():
        data = form.cleaned_data
        with refusals_on(form):
            correct_test(
                actor=request.user,
                test=test,
                version=form.version,
                order_version=form.order_version,
                modifier=data["modifier"] or 0,
                counter_modifier=data["counter_modifier"] or 0,
                reason=data["reason"],
            )
            return redirect(test.act)
    act, card = test.act, Card(test, request.viewer)
    context = {"act": act, "card": card, "form": form, "land": act.land, "tab": "record"}
    context["edited"] = order_as_edited(act)
    return render(request, "acts/games/krendel/correct.html", context)


class RoundForm(forms.Form):
    #: "next" or "end"; or a Character's id, then "karma", or an allowance and what is left of it.
    do = forms.RegexField(rf"^(next|end|[a-z0-9]+ (karma|({'|'.join(ALLOWANCES)}) [0-9]))\Z")


@signed_in_action
def rounds(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, KEY)
    form = RoundForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            _keep_track(request, seat, form.cleaned_data["do"])
            return same_seat(seat)
    return render_desk(request, seat, round_form=form)


def _keep_track(request: SignedInRequest, seat: Seat, do: str) -> None:
    actor, scene = request.user, seat.scene
    number = shown_number(request.POST, "round") or 0
    match do.split():
        case ["next"]:
            begin_round(actor=actor, scene=scene, after=number)
        case ["end"]:
            end_rounds(actor=actor, scene=scene, after=number)
        case [who, allowance, *left]:
            character = get_object_or_404(scene.land.characters, public_id=who)
            if allowance == "karma":
                award_karma(actor=actor, character=character)
            else:
                mark_turn(
                    actor=actor,
                    scene=scene,
                    number=number,
                    character=character,
                    allowance=allowance,
                    left=int(left[0]),
                    left_shown=shown_in(request.POST).get(f"{who} {allowance}"),
                )


@signed_in_action
def foe(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, KEY)
    form = FoeForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            make_foe(actor=request.user, scene=seat.scene, **form.cleaned_data)
            return same_seat(seat)
    return render_desk(request, seat, foe_form=form)
