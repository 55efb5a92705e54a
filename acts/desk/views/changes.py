"""Views for what goes out with a result: conditions and possessions, and leaving one out."""

from django.core.exceptions import ValidationError
from django.db.models import Manager
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import reswap, trigger_client_event

from acts.desk.belongings import conditions_at_desk, possessions_at_desk
from acts.desk.forms import ConditionForm, PossessionForm
from acts.desk.models import Change
from acts.desk.page import render_drawer
from acts.desk.seat import desk_url, seat_at
from acts.desk.writes import drop_change, stage_change
from characters.sheets.models import Condition, Possession
from kh_site.drafts.middleware import keep_draft
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form


@signed_in_form
def sheet(request: SignedInRequest, public_id: str, character_id: str) -> HttpResponse:
    seat, sent = seat_at(request, public_id), request.POST
    character = get_object_or_404(seat.scene.land.characters, public_id=character_id)
    conditions = ConditionForm(sent if "condition" in sent else None)
    possessions = PossessionForm(sent if "possession" in sent else None)

    def stage(kind: Change.Kind, name: str, difficulty: int = 0) -> None:
        stage_change(
            actor=request.user,
            scene=seat.scene,
            character=character,
            kind=kind,
            name=name,
            difficulty=difficulty,
        )

    refusal = ""
    if conditions.is_valid():
        given = conditions.cleaned_data
        with refusals_on(conditions):
            stage(Change.Kind.NOTE, given["condition"], given["difficulty"] or 0)
    if possessions.is_valid():
        with refusals_on(possessions):
            stage(Change.Kind.GIVE, possessions.cleaned_data["possession"])
    try:
        if lifted := sent.get("lift"):
            stage(Change.Kind.LIFT, _name_of(character.conditions, lifted))
        if taken := sent.get("take"):
            stage(Change.Kind.TAKE, _name_of(character.possessions, taken))
    except ValidationError as error:
        refusal = error.messages[0]
    if request.method == "POST" and not (refusal or conditions.errors or possessions.errors):
        return redirect(request.path)
    return render_drawer(
        request,
        seat,
        "acts/desk/drawer/sheet.html",
        character=character,
        conditions=conditions_at_desk(seat, [character])[character.pk],
        possessions=possessions_at_desk(seat, character),
        going=[c for c in seat.changes if c.character == character and c.name and not c.adds],
        condition_form=conditions,
        possession_form=possessions,
        refusal=refusal,
    )


@signed_in_action
def drop(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    for change in seat.changes:
        if change.public_id == request.POST.get("drop"):
            drop_change(actor=request.user, change=change)
    if not request.htmx:
        keep_draft(request)
        return redirect(desk_url(seat.scene, write="1"))
    context = {"seat": seat_at(request, public_id), "desk_url": desk_url(seat.scene)}
    response = render(request, "acts/desk/_changes.html#renewed", context)
    return trigger_client_event(
        reswap(response, "none"), "changes-dropped", {"target": "#desk"}, after="swap"
    )


def _name_of(held: Manager[Condition] | Manager[Possession], sent: str) -> str:
    """A button names what it takes off, by its name or by its id."""
    return next((one.name for one in held.all() if one.public_id == sent), sent)
