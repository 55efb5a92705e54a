"""A Character's sheet, and the Land's table and names."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.games.sheet_access import about, character_to_set_up, land_to_set_up
from acts.games.viviiix import KEY
from acts.games.viviiix.forms.house_rules import HouseRulesForm
from acts.games.viviiix.forms.sheets import SheetForm
from acts.games.viviiix.models import HouseRules, Unknown
from acts.games.viviiix.writes.sheets import set_house_rules, set_sheet
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def sheet(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = character_to_set_up(request.viewer, public_id, KEY)
    lock_if_sent(request, character)
    secret = Unknown.objects.visible_to(request.viewer).filter(pk=character.pk).first()
    form = SheetForm(posted(request), HouseRules.of(character.land), secret)
    if form.is_valid():
        with refusals_on(form):
            set_sheet(actor=request.user, character=character, **form.values)
            desk = request.GET.get("desk", "")
            came_from_desk = desk.isascii() and desk.isalnum()
            return redirect("desk_scene", desk) if came_from_desk else redirect(character)
    return render(request, "acts/games/viviiix/sheet.html", about(character, form=form))


@signed_in_form
def house_rules(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_set_up(request.viewer, slug, KEY)
    lock_if_sent(request, land)
    rules = HouseRules.of(land)
    form = HouseRulesForm(posted(request), rules)
    if form.is_valid():
        set_house_rules(actor=request.user, land=land, **form.values)
        messages.success(request, "Saved. Checks already called keep their dice.")
        return redirect("viviiix_house_rules", slug)
    context = {"land": land, "tab": "settings", "form": form, "rules": rules}
    return render(request, "acts/games/viviiix/house_rules.html", context)
