from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from acts.desk.access import act_to_run, back_from_act
from acts.desk.models import Act
from acts.desk.page import refuse_for_act, render_desk, render_drawer
from acts.desk.seat import NO_ORDER, back_to_desk, desk_url, seat_at
from acts.difficulty.whole_scene import after_whole_scene
from acts.games.kingdoms.panel import panel_for
from acts.games.kingdoms.panel.correction import Correction
from acts.games.kingdoms.panel.forms import ThrowawayForm
from acts.games.kingdoms.writes import GAME, make_throwaway, read_natural
from acts.games.roll_form import seat_playing
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.versions import shown_number


@signed_in_action
def roll(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, GAME)
    try:
        data, refusal = after_whole_scene(request.user, seat.scene, request.POST), ""
    except ValidationError as error:
        data, refusal = request.POST, error.messages[0]
    panel = panel_for(seat, data)
    if "update" not in request.POST and panel.sides and panel.is_valid():
        try:
            return back_to_desk(seat.scene, rolled=panel.roll(request.user)[0])
        except ValidationError as error:
            refusal = error.messages[0]
            seat = seat_playing(request, public_id, GAME)
            panel = panel_for(seat, request.POST)
    return render_desk(request, seat, panel=panel, refusal=refusal)


@signed_in_action
def odds(request: SignedInRequest, public_id: str) -> HttpResponse:
    """What the panel comes to as it stands. The fields are left alone, for one who is typing."""
    panel = panel_for(seat_playing(request, public_id, GAME), request.POST)
    return render(request, "acts/games/kingdoms/_odds_update.html", {"panel": panel})


@signed_in_form
def throwaway(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat = seat_playing(request, public_id, GAME)
    land = seat.scene.land
    form = ThrowawayForm(posted(request), land=land)
    place = {name: seat.params.get(name) for name in ("order", "mode", "who")}
    if form.is_valid():
        given = form.cleaned_data
        given["skill"] = given["skill"] or "Skill"
        with refusals_on(form):
            npc = make_throwaway(actor=request.user, land=land, **given)
            is_foe = place["mode"] == "contest" and (seat.order or place["who"])
            place |= {"order": seat.queued.id if seat.queued else NO_ORDER}
            place["foe" if is_foe else "who"] = npc.public_id
            return HttpResponseRedirect(desk_url(seat.scene, **place))
    template = "acts/games/kingdoms/throwaway.html"
    return render_drawer(request, seat, template, form=form, place=place)


@signed_in_form
def correct(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = _act_to_run(request, public_id)
    correction = Correction(act, posted(request))
    if request.method == "POST" and "update" not in request.POST and correction.is_valid():
        with refusals_on(correction.form):
            correction.save(request.user, reroll="reroll" in request.POST)
            return back_from_act(request, act)
        act.refresh_from_db()
        if correction.form.has_error(NON_FIELD_ERRORS, "stale"):
            correction.version = act.version
    seat = seat_at(request, act.scene.public_id)
    template = "acts/games/kingdoms/correct.html"
    return render_drawer(request, seat, template, correction=correction, act=act)


@signed_in_action
def natural(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = _act_to_run(request, public_id)
    version = shown_number(request.POST, "act")
    try:
        read_natural(actor=request.user, act=act, taken="take" in request.POST, version=version)
    except ValidationError as error:
        return refuse_for_act(request, act, error)
    return back_from_act(request, act)


def _act_to_run(request: SignedInRequest, public_id: str) -> Act:
    act = act_to_run(request.viewer, public_id)
    if act.game != GAME:
        raise Http404
    return act
