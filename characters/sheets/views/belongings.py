"""A Creator's changes to conditions and possessions, made on the sheet itself."""

from django.http import HttpResponse
from django.shortcuts import redirect

from characters.sheets import writes
from characters.sheets.access import character_to_run
from characters.sheets.forms import ConditionForm, PossessionForm
from characters.sheets.views.pages import show_sheet
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action


@signed_in_action
def conditions(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    back = redirect(f"{character.get_absolute_url()}#conditions")
    if "lift" in request.POST:
        for condition in character.conditions.filter(lifted_at=None):
            if condition.public_id == request.POST["lift"]:
                writes.lift_condition(actor=request.user, condition=condition)
        return back
    form = ConditionForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            writes.note_condition(actor=request.user, character=character, **form.cleaned_data)
            return back
    return show_sheet(request, character, condition_form=form)


@signed_in_action
def possessions(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    back = redirect(f"{character.get_absolute_url()}#possessions")
    if "take" in request.POST:
        for possession in character.possessions.all():
            if possession.public_id == request.POST["take"]:
                writes.take_possession(actor=request.user, possession=possession)
        return back
    form = PossessionForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            writes.give_possession(actor=request.user, character=character, **form.cleaned_data)
            return back
    return show_sheet(request, character, possession_form=form)
