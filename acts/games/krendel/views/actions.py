"""A Land's actions and their options."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.games.krendel import KEY
from acts.games.krendel.forms.options import ActionForm
from acts.games.krendel.models import Action
from acts.games.krendel.writes.actions import remove_action, save_action
from acts.games.sheet_access import land_to_set_up
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page
from kh_site.web.versions import lock_if_sent, shown_in


@signed_in_page
def actions(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_set_up(request.viewer, slug, KEY)
    listed = Action.objects.visible_to(request.viewer).of(land)
    context = {"land": land, "tab": "settings", "actions": listed}
    return render(request, "acts/games/krendel/actions.html", context)


@signed_in_form
def action(request: SignedInRequest, slug: str, key: str = "") -> HttpResponse:
    land = land_to_set_up(request.viewer, slug, KEY)
    lock_if_sent(request, land)
    by_key = {one.key: one for one in Action.objects.visible_to(request.viewer).of(land)}
    is_gone = bool(key) and key not in by_key
    if is_gone and not shown_in(request.POST):
        raise Http404
    edited = by_key.get(key) or Action(land=land)
    form = ActionForm(posted(request), edited, is_gone=is_gone)
    if "remove" in request.POST:
        with refusals_on(form):
            if edited.pk:
                form.check_removal()
                remove_action(actor=request.user, action=edited)
            return redirect("krendel_actions", slug)
    elif form.is_valid():
        with refusals_on(form):
            save_action(actor=request.user, action=edited, **form.values)
            return redirect("krendel_actions", slug)
    context = {"land": land, "tab": "settings", "form": form, "action": edited}
    return render(request, "acts/games/krendel/action.html", context)
