"""Views for creating, renaming, handing over and retiring a Character."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.sheets import writes
from characters.sheets.access import character_to_open, character_to_run
from characters.sheets.forms import HandOverForm, IdentityForm
from characters.sheets.models import Character
from characters.sheets.reading import untied_skills
from characters.sheets.views.pages import show
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def new(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    form = IdentityForm(posted(request), land=land)
    if form.is_valid():
        with refusals_on(form):
            return redirect(
                writes.create_character(actor=request.user, land=land, **form.cleaned_data)
            )
    context = {"land": land, "tab": "characters", "form": form}
    return render(request, "characters/sheets/new.html", context)


@signed_in_form
def manage(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    lock_if_sent(request, character)
    form = IdentityForm(posted(request), land=character.land, character=character)
    if form.is_valid():
        with refusals_on(form):
            writes.revise_character(actor=request.user, character=character, **form.cleaned_data)
            if untied_skills(character):
                messages.warning(request, f"Saved. {character}’s Skills now need their Traits.")
                return redirect("character_skills", character.public_id)
            return redirect(character)
    return _manage_page(request, character, identity_form=form)


@signed_in_action
def hand_over(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    lock_if_sent(request, character)
    form = HandOverForm(request.POST, character=character)
    if form.is_valid():
        with refusals_on(form):
            writes.hand_over_character(actor=request.user, character=character, **form.cleaned_data)
            now = f"played by {character.player}" if character.player else "an NPC"
            messages.success(request, f"{character} is now {now}.")
            return redirect(character)
    return _manage_page(request, character, hand_over_form=form)


@signed_in_form
def retire(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_open(request.viewer, public_id)
    if request.method != "POST":
        return show(request, character, "retire")
    writes.retire_character(actor=request.user, character=character)
    return redirect(character)


@signed_in_action
def bring_back(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    writes.bring_back(actor=request.user, character=character)
    messages.success(request, f"{character} is back in play.")
    return redirect(character)


def _manage_page(
    request: SignedInRequest, character: Character, **refused: forms.Form
) -> HttpResponse:
    blank = {
        "identity_form": IdentityForm(land=character.land, character=character),
        "hand_over_form": HandOverForm(character=character),
    }
    return show(request, character, "manage", **(blank | refused))
