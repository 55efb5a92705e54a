"""The Player's toss."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.games.viviiix.models import Toss
from acts.games.viviiix.writes.checks import toss_die
from acts.scenes.models import Scene
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form


@signed_in_form
def toss(request: SignedInRequest, public_id: str) -> HttpResponse:
    tosses = Toss.objects.visible_to(request.viewer).select_related("character__land")
    found = get_object_or_404(tosses, public_id=public_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with refusals_on(form):
            toss_die(actor=request.user, toss=found)
            return redirect(found)
    scene = Scene.objects.visible_to(request.viewer).filter(acts=found.act_id).first()
    land = found.character.land
    context = {"toss": found, "form": form, "scene": scene, "land": land, "tab": "story"}
    return render(request, "acts/games/viviiix/toss.html", context)
