"""Views for pasting Skills onto one sheet, and for copying an NPC."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.casts import writes
from acts.casts.forms import CopyForm, PasteForm
from acts.casts.questions import Questions
from acts.casts.sheets import Sheets
from acts.games.sheet_access import about
from acts.games.sheet_format import SKILLS
from characters.sheets.access import character_to_run
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form

#: How many changes the message lists.
TOLD = 30


@signed_in_form
def paste(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    if SKILLS not in Sheets(character.land).lists:
        raise Http404
    form, questions = PasteForm(posted(request)), Questions(request.POST.dict())
    if form.is_valid():
        with refusals_on(form):
            text = form.cleaned_data["skills"]
            changes = writes.paste_skills(
                actor=request.user, character=character, text=text, questions=questions
            )
            more = f" and {len(changes) - TOLD} more" if changes[TOLD:] else ""
            told = f"Saved: {', '.join(changes[:TOLD])}{more}."
            messages.success(request, told if changes else "The sheet already says all that.")
            return redirect(character)
    context = about(character, form=form, questions=questions)
    return render(request, "acts/casts/paste.html", context)


@signed_in_form
def copy(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_run(request.viewer, public_id)
    form = CopyForm(posted(request), character=character)
    if form.is_valid():
        with refusals_on(form):
            made = writes.copy_npc(actor=request.user, character=character, **form.cleaned_data)
            messages.success(request, f"{made} is a copy of {character}.")
            return redirect(request.path) if "more" in request.POST else redirect(made)
    return render(request, "acts/casts/copy.html", about(character, form=form))
