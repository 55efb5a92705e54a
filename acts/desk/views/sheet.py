"""A Character's conditions and possessions, noted without leaving the desk."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acts.desk.forms import ConditionForm, PossessionForm
from acts.desk.page import render_drawer
from acts.desk.seat import seat_at
from characters.sheets import writes
from characters.sheets.models import Character
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form


@signed_in_form
def sheet(request: SignedInRequest, public_id: str, character_id: str) -> HttpResponse:
    seat, sent, actor = seat_at(request, public_id), request.POST, request.user
    character = get_object_or_404(seat.scene.land.characters, public_id=character_id)
    conditions = ConditionForm(sent if "condition" in sent else None)
    possessions = PossessionForm(sent if "possession" in sent else None)
    if conditions.is_valid():
        name, difficulty = (conditions.cleaned_data[key] for key in ("condition", "difficulty"))
        with refusals_on(conditions):
            writes.note_condition(
                actor=actor, character=character, name=name, difficulty=difficulty or 0
            )
    if possessions.is_valid():
        name = possessions.cleaned_data["possession"]
        with refusals_on(possessions):
            writes.give_possession(actor=actor, character=character, name=name)
    if request.method == "POST" and not (conditions.errors or possessions.errors):
        _take_off(request, character)
        return redirect(request.path)
    return render_drawer(
        request,
        seat,
        "acts/desk/drawer/sheet.html",
        character=character,
        conditions=character.conditions.filter(lifted_at=None),
        condition_form=conditions,
        possession_form=possessions,
    )


def _take_off(request: SignedInRequest, character: Character) -> None:
    for condition in character.conditions.filter(lifted_at=None):
        if condition.public_id == request.POST.get("lift"):
            writes.lift_condition(actor=request.user, condition=condition)
    for possession in character.possessions.all():
        if possession.public_id == request.POST.get("take"):
            writes.take_possession(actor=request.user, possession=possession)
