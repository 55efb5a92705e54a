from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.games.krendel import KEY
from acts.games.krendel.forms.options import ItemForm
from acts.games.krendel.forms.sheets import SheetForm
from acts.games.krendel.forms.standing import StandingForm
from acts.games.krendel.in_scene import skills_to_counter_with
from acts.games.krendel.models import Item, sheet_of
from acts.games.krendel.writes.sheets import remove_item, save_item, set_sheet, set_standing_choices
from acts.games.sheet_access import about, character_to_set_up
from characters.sheets.models import Character
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent, shown_in


@signed_in_form
def sheet(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_set_up(request.viewer, public_id, KEY)
    lock_if_sent(request, character)
    form = SheetForm(posted(request), sheet_of(character))
    if form.is_valid():
        with refusals_on(form):
            set_sheet(actor=request.user, character=character, **form.values)
            return redirect(character)
    return render(request, "acts/games/krendel/sheet.html", about(character, form=form))


@signed_in_form
def item(request: SignedInRequest, public_id: str, item_id: str = "") -> HttpResponse:
    character = character_to_set_up(request.viewer, public_id, KEY)
    lock_if_sent(request, character)
    stored = character.krendel_items.filter(public_id=item_id).first() if item_id else None
    is_gone = bool(item_id) and stored is None
    if is_gone and not shown_in(request.POST):
        raise Http404
    held = stored or Item(character=character)
    form = ItemForm(posted(request), held, is_gone=is_gone)
    if "remove" in request.POST:
        with refusals_on(form):
            if stored:
                form.check_removal()
                remove_item(actor=request.user, item=stored)
            return redirect(character)
    elif form.is_valid():
        with refusals_on(form):
            save_item(actor=request.user, item=held, **form.values)
            return redirect(character)
    return render(request, "acts/games/krendel/item.html", about(character, form=form, item=held))


@signed_in_form
def standing(request: SignedInRequest, public_id: str) -> HttpResponse:
    characters = Character.objects.open_to(request.viewer).select_related("land")
    character = get_object_or_404(characters, public_id=public_id, land__game=KEY)
    lock_if_sent(request, character)
    form = StandingForm(
        posted(request),
        standing=sheet_of(character).standing,
        skills=skills_to_counter_with([character]),
        beneath="As any NPC" if character.is_npc else "",
    )
    if form.is_valid():
        set_standing_choices(actor=request.user, character=character, standing=form.standing)
        return redirect(character)
    return render(request, "acts/games/krendel/standing.html", about(character, form=form))
