from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import get_text_list

from acts.scenes.access import scene_to_run
from acts.scenes.models import Scene
from acts.turns import marking_away, writes
from acts.turns.deadlines import deadline_in
from acts.turns.forms import AwayForm, DeadlineForm, MarkAwayForm, order_field
from acts.turns.models import Absence, StandingOrder
from acts.turns.pace import quiet_after
from acts.turns.pulse import pulse_of
from characters.sheets.models import Character
from kh_site import clock
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.versions import lock_if_sent, shown_in

USUAL_ABSENCE = timedelta(weeks=2)


@signed_in_page
def pulse(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    context = {
        "land": land,
        "tab": "pulse",
        "pulse": pulse_of(request.viewer, land, request.GET),
        "quiet_days": quiet_after(land).days,
    }
    return render(request, "acts/turns/pulse.html", context)


@signed_in_action
def nudge(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    character = None
    if chosen := request.POST.get("character", ""):
        character = get_object_or_404(scene.cast(), public_id=chosen)
    line = request.POST.get("line", "")
    # The page that follows has no box to hand the line back in.
    unsent = f" You wrote: {line[:1_000]}" if line.strip() else ""
    try:
        nudged = writes.nudge(actor=request.user, scene=scene, character=character, line=line)
    except ValidationError as error:
        messages.error(request, f"Nobody was nudged. {error.messages[0]}{unsent}")
    else:
        if nudged:
            names = get_text_list([one.name for one in nudged], "and")
            messages.success(request, f"Nudged {names}.")
        else:
            cause = "Nobody was nudged: they have answered, are away, or had one today."
            messages.info(request, cause + unsent)
    if request.POST.get("from") == "desk":
        return redirect("desk_scene", scene.public_id)
    return redirect(scene)


@signed_in_form
def deadline(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Set, move or lift the deadline of the scene's present turn."""
    scene = scene_to_run(request.viewer, public_id)
    turn = deadline_in(request.viewer, scene)
    is_lifting = "lift" in request.POST
    form = DeadlineForm(posted(request), initial={"deadline": turn.due_at})
    if is_lifting or form.is_valid():
        due_at = None if is_lifting else form.cleaned_data["deadline"]
        with refusals_on(form):
            shown = shown_in(request.POST)
            writes.set_turn_deadline(actor=request.user, scene=scene, due_at=due_at, shown=shown)
            messages.success(request, "The deadline is set." if due_at else "There is no deadline.")
            return redirect(scene)
    context = {"scene": scene, "land": scene.land, "tab": "story", "form": form, "turn": turn}
    return render(request, "acts/turns/deadline.html", context)


@signed_in_form
def away(request: SignedInRequest, public_id: str | None = None) -> HttpResponse:
    planned = Absence.objects.own(request.viewer).not_over()
    set_by_them = request.user.absences.everywhere()
    absence = None
    if public_id:
        # One that has just ended is still found, so that what was typed for it is not lost.
        own = set_by_them if request.method == "POST" else set_by_them.not_over()
        absence = get_object_or_404(own, public_id=public_id)
        lock_if_sent(request, absence)
    characters = Character.objects.played_by(request.viewer).active().select_related("land")
    initial: dict[str, object] = {} if planned else {"first_day": timezone.localdate(clock.now())}
    if absence:
        initial = {"first_day": absence.first_day, "last_day": absence.last_day}
    if source := absence or set_by_them.order_by("pk").last():
        orders = source.standing_orders.select_related("character")
        initial |= {order_field(order.character): order.text for order in orders}
    form = AwayForm(posted(request), characters=list(characters), absence=absence, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            writes.go_away(
                actor=request.user,
                absence=absence,
                first_day=form.cleaned_data["first_day"],
                last_day=form.cleaned_data["last_day"],
                standing_orders=form.standing_orders(),
            )
            messages.success(request, "Saved. Nobody will nudge you while you are away.")
            return redirect("away")
    planned = planned.select_related("land").prefetch_related("standing_orders__character")
    context = {"form": form, "absence": absence, "planned": [] if absence else planned}
    return render(request, "acts/turns/away.html", context)


@signed_in_action
def come_back(request: SignedInRequest, public_id: str) -> HttpResponse:
    absence = get_object_or_404(request.user.absences.not_over(), public_id=public_id)
    messages.success(request, "Welcome back." if absence.has_begun else "That absence is off.")
    writes.come_back(actor=request.user, absence=absence)
    return redirect("away")


@signed_in_form
def mark_away(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Found by a Character, and for all that their Player plays in the Land."""
    played = Character.objects.run_by(request.viewer).filter(player__memberships__land=F("land"))
    character = get_object_or_404(played, public_id=public_id)
    land, player = character.land, character.player
    assert player is not None
    scenes = Scene.objects.run_by(request.viewer).filter(land=land)
    scene = scenes.filter(public_id=request.GET.get("scene", "").replace("\0", "")).first()
    back = f"/desk/scenes/{scene.public_id}/" if scene else reverse("pulse", args=[land.slug])
    if "end" in request.POST:
        marking_away.mark_back(actor=request.user, land=land, player=player)
        return redirect(back)
    lock_if_sent(request, player)
    absence = marking_away.marked_absence(land, player)
    characters = list(land.characters.active().filter(player=player).select_related("land"))
    initial: dict[str, object] = {"last_day": timezone.localdate(clock.now()) + USUAL_ABSENCE}
    if absence:
        initial = {order_field(one.character): one.text for one in absence.standing_orders.all()}
        initial["last_day"] = absence.last_day
    form = MarkAwayForm(posted(request), characters=characters, absence=absence, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            marking_away.mark_away(
                actor=request.user,
                land=land,
                player=player,
                last_day=form.cleaned_data["last_day"],
                standing_orders=form.standing_orders(),
                version=shown_in(request.POST).get("absence"),
            )
            messages.success(request, f"{player} is marked away, and has been told.")
            return redirect(back)
    own_absence = player.absences.everywhere().current().first()
    own_orders = StandingOrder.objects.filter(character__in=characters, absence=own_absence)
    context = {
        "land": land,
        "tab": "pulse",
        "character": character,
        "player": player,
        "form": form,
        "absence": absence,
        "own_absence": own_absence,
        "own_orders": own_orders.select_related("character"),
        "back": back,
    }
    return render(request, "acts/turns/mark_away.html", context)
