"""Founding and describing a Land."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render

from kh_site.accounts.policy import may_found_land
from kh_site.lands.access import land_to_run
from kh_site.lands.forms import FoundingForm, LandForm
from kh_site.lands.writes import describe_land, found_land
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def found(request: SignedInRequest) -> HttpResponse:
    if not may_found_land(request.user):
        raise PermissionDenied("On this site, the Administrator chooses who may found a Land.")
    form = FoundingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(found_land(actor=request.user, **form.cleaned_data))
    return render(request, "kh_site/lands/found.html", {"form": form})


@signed_in_form
def settings(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    lock_if_sent(request, land)
    initial = model_to_dict(land) | {"is_public": "anyone" if land.is_public else "members"}
    form = LandForm(posted(request), initial=initial)
    if form.is_ready():
        with refusals_on(form):
            describe_land(actor=request.user, land=land, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect(land)
    context = {
        "land": land,
        "tab": "settings",
        "form": form,
        "game_settings": land.rules.settings_url(land),
    }
    return render(request, "kh_site/lands/settings.html", context)
