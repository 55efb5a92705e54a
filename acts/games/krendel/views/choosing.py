"""A test's own page, where its choices are made."""

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from acts.games.krendel.card import Card
from acts.games.krendel.choices import move_as_shown
from acts.games.krendel.forms.choosing import AlternateForm, ButtonForm, DivisionForm
from acts.games.krendel.in_scene import vitals_in
from acts.games.krendel.models import SkillTest
from acts.games.krendel.writes.playing import ALREADY_MADE, choose
from acts.rules.krendel.play import Play
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import refusals_on
from kh_site.web.http import Request
from kh_site.web.versions import check_version, shown_in


def _test_to_read(viewer: Viewer, public_id: str) -> SkillTest:
    if not public_id.isalnum():
        raise Http404
    tests = SkillTest.objects.visible_to(viewer).to_show().select_related("act__scene__land")
    return get_object_or_404(tests, act__public_id=public_id)


@require_http_methods(["GET", "HEAD", "POST"])
def test_page(request: Request, public_id: str) -> HttpResponse:
    refused = None
    if request.method == "POST":
        if request.viewer.user is None:
            return redirect_to_login(request.path)
        test, refused = try_choice(request, public_id)
        if refused is None:
            return redirect(test)
    try:
        test = _test_to_read(request.viewer, public_id)
    except Http404:
        # The link in a mail may be opened while signed out. A missing test does the same.
        if request.viewer.user is None:
            return redirect_to_login(request.path)
        raise
    scene = test.act.scene
    context = {
        "card": Card(test, request.viewer, refused),
        "scene": scene,
        "land": scene.land,
        "tab": "story",
        **vitals_in(request.viewer, scene),
    }
    response = render(request, "acts/games/krendel/test.html", context)
    if request.htmx and refused is None:
        # The scene's page then renews any other test whose choices this one has changed.
        trigger_client_event(response, "chosen", after="settle")
    return response


def try_choice(request: Request, public_id: str) -> tuple[SkillTest, forms.Form | None]:
    """Make the choice that was sent. Returns the form too, if it was refused."""
    viewer, data = request.viewer, request.POST
    test = _test_to_read(viewer, public_id)
    card, key = Card(test, viewer), data.get("move", "")
    if viewer.user is None or not any(one.is_open_to(viewer) for one in card.sides.values()):
        raise Http404
    form: forms.Form = ButtonForm(data)
    if key == "divide" and card.division:
        form = DivisionForm(card.id, card.play, data)
    elif key == "give":
        form = AlternateForm(card.id, data)
    shown = shown_in(data)
    with refusals_on(form):
        check_version(shown.get("act", ""), test.act.version, ALREADY_MADE)
        if form.is_valid():
            button = Play.call_off if key == "call-off" else move_as_shown(key, shown.get(key))
            choose(actor=viewer.user, test=test, move=getattr(form, "move", button))
            return test, None
    return test, form
