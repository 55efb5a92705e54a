"""A Character's description, portrait and voice, and people's notes on them."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from characters.sheets import writes
from characters.sheets.access import (
    character_to_note,
    character_to_open,
    character_to_read,
    character_to_run,
)
from characters.sheets.forms import DescriptionForm, NoteForm, PortraitForm
from characters.sheets.models import Description, Note
from characters.sheets.views.pages import show
from kh_site.pictures.responses import picture_response
from kh_site.pictures.writes import store_picture
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import Request, SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent

PORTRAIT_SIDE = 512


@signed_in_form
def describe(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_open(request.viewer, public_id)
    lock_if_sent(request, character)
    texts = Description.objects.visible_to(request.viewer).filter(character=character)
    form = DescriptionForm(
        posted(request), text=texts.first(), tagline=character.tagline, voice=character.voice
    )
    if form.is_ready():
        with refusals_on(form):
            writes.describe_character(actor=request.user, character=character, **form.cleaned_data)
            return redirect(character)
    return show(request, character, "describe", form=form, draft=f"description:{public_id}")


@signed_in_form
def notes(request: SignedInRequest, public_id: str, for_creators: bool = False) -> HttpResponse:
    find = character_to_run if for_creators else character_to_note
    character = find(request.viewer, public_id)
    lock_if_sent(request, character)
    texts = Note.objects.visible_to(request.viewer).filter(
        character=character, owner__isnull=for_creators
    )
    form = NoteForm(posted(request), text=texts.first())
    if form.is_ready():
        with refusals_on(form):
            writes.write_note(
                actor=request.user,
                character=character,
                for_creators=for_creators,
                **form.cleaned_data,
            )
            return redirect(character)
    draft = f"notes:{'creators' if for_creators else 'own'}:{public_id}"
    return show(request, character, "notes", form=form, for_creators=for_creators, draft=draft)


@require_safe
def portrait(request: Request, public_id: str) -> HttpResponseBase:
    character = character_to_read(request.viewer, public_id)
    picture = character.portrait
    if picture is None:
        raise Http404
    return picture_response(picture, request, is_secret=not character.is_known)


@signed_in_form
def change_portrait(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_open(request.viewer, public_id)
    if "remove" in request.POST:
        writes.set_portrait(actor=request.user, character=character, picture=None)
        return redirect(character)
    form = PortraitForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            picture = store_picture(
                actor=request.user,
                land=character.land,
                file=form.cleaned_data["picture"],
                alt=form.cleaned_data["alt"] or character.name,
                longest_side=PORTRAIT_SIDE,
            )
            writes.set_portrait(actor=request.user, character=character, picture=picture)
            return redirect(character)
    return show(request, character, "portrait", form=form)
