"""Views for a fight, in the desk's middle column."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from acts.desk.page import render_desk
from acts.desk.seat import Seat, back_to_desk, seat_at
from acts.fights import writes
from acts.fights.combat import combat_of
from acts.fights.forms import BeginForm, TableForm
from acts.fights.models import Fight, Side, StockNpc, fight_url
from acts.fights.npc_line import LINE_LIMIT
from acts.fights.table import Table, at_hand, fight_at
from acts.fights.writes.fighting import ENDED, check_round
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.forms import refusals_on, refused_under
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_page
from kh_site.web.versions import shown_in, shown_number

NAMES_OFFERED = 200
ONLY_NEW = "Type some new NPCs. One that has a sheet is moved in from the scene’s own page."


@signed_in_page
def fight(request: SignedInRequest, public_id: str) -> HttpResponse:
    """The last round while it is untold, and otherwise the next. With no fight, its beginning."""
    return _show(request, seat_at(request, public_id))


@signed_in_action
def begin(request: SignedInRequest, public_id: str) -> HttpResponse:
    seat, actor = seat_at(request, public_id), request.user
    form = BeginForm(request.POST, at_hand(seat), "")
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            npcs = _add_npcs(request, seat, form.cleaned_data["npcs"])
            if request.POST.get("do") != "add":
                writes.begin_fight(actor=actor, scene=seat.scene, characters=form.ticked + npcs)
            elif not (npcs and all(one.is_throwaway for one in npcs)):
                raise ValidationError({"npcs": ONLY_NEW})
            return _to_fight(seat)
    if fight_at(seat):
        return _show(request, seat, refusal=next(iter(form.non_field_errors()), ""))
    return _draw(request, seat, "acts/fights/begin.html", form=form)


@signed_in_action
@transaction.atomic
def table(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Stores the table's choices, then does what its button asks."""
    seat = seat_at(request, public_id)
    lock(seat.scene)
    running = fight_at(seat)
    if running is None or shown_in(request.POST).get("fight") != running.public_id:
        return _show(request, seat, refusal=ENDED)
    form = _form_for(Table(seat, running), request.POST)
    is_valid = form.is_valid()
    try:
        with transaction.atomic():
            if form.is_rolling:
                check_round(running, shown_number(request.POST, "round"))
                form.check_nothing_changed()
            if is_valid and "update" not in request.POST:
                return _carry_out(request, seat, form)
    except ValidationError as error:
        # What was written has been undone, so the table is read afresh.
        seat = seat_at(request, public_id)
        form = _form_for(Table(seat, fight_at(seat) or running), request.POST)
        with refusals_on(form):
            raise error
    return _draw(request, seat, form.table.combat.table_template, form=form, table=form.table)


@signed_in_action
def sums(request: SignedInRequest, public_id: str) -> HttpResponse:
    """What each row comes to as it stands. Nothing is stored, and the fields are left alone."""
    seat = seat_at(request, public_id)
    if (running := fight_at(seat)) is None:
        return HttpResponse(status=204)
    form = _form_for(Table(seat, running), request.POST)
    form.is_valid()
    return render(request, "acts/fights/_sums.html", {"form": form})


@signed_in_action
def down(request: SignedInRequest, public_id: str, character_id: str) -> HttpResponse:
    seat = seat_at(request, public_id)
    character, is_down = _character(seat, character_id), "up" not in request.POST
    try:
        writes.set_down(actor=request.user, scene=seat.scene, character=character, is_down=is_down)
    except ValidationError as error:
        return _show(request, seat, refusal=error.messages[0])
    return _to_fight(seat)


@signed_in_page
def turn(request: SignedInRequest, public_id: str) -> HttpResponse:
    """The game's own panel, filled in from one row."""
    seat = seat_at(request, public_id)
    running = fight_at(seat)
    row = Table(seat, running).by_id.get(request.GET.get("who", "")) if running else None
    filled = combat_of(seat.scene.land).panel_context(seat, row.turn) if row else {}
    return render_desk(request, seat, **filled)


def _carry_out(request: SignedInRequest, seat: Seat, form: TableForm) -> HttpResponse:
    actor, scene, running = request.user, seat.scene, form.table.fight
    verb, _, key = request.POST.get("do", "").partition(":")
    typed = form.cleaned_data["npcs"]
    if verb == "roll":
        if typed:
            raise ValidationError({"npcs": "Add these to the fight, or clear the box, and roll."})
        form.roll(actor)
        return _to_fight(seat)
    form.save(actor, is_played=verb == "turn")
    match verb:
        case "add":
            side = Side(form.cleaned_data["npcs_side"] or Side.FOES)
            npcs, typed = _add_npcs(request, seat, typed), ""
            writes.join_fight(actor=actor, fight=running, characters=npcs, side=side)
        case "join":
            writes.join_fight(actor=actor, fight=running, characters=[_character(seat, key)])
        case "leave" | "dismiss":
            who = _character(seat, key)
            writes.leave_fight(
                actor=actor, fight=running, character=who, leaves_scene=verb == "dismiss"
            )
        case "down" | "up":
            who = _character(seat, key)
            writes.set_down(actor=actor, scene=scene, character=who, is_down=verb == "down")
        case "stock":
            writes.save_stock_npc(actor=actor, character=_character(seat, key))
        case "unstock":
            for stock in scene.land.stock_npcs.filter(public_id=key if key.isalnum() else ""):
                writes.remove_stock_npc(actor=actor, stock=stock)
        case "next":
            after = shown_number(request.POST, "round") or 0
            writes.next_round(actor=actor, fight=running, after=after)
        case "end":
            writes.end_fight(actor=actor, fight=running, clears_scene=key == "clear")
            return back_to_desk(scene)
        case "turn" if row := form.table.by_id.get(key):
            query = {"order": row.order_id, "who": key}
            return HttpResponseRedirect(reverse("fight_turn", args=[scene.public_id], query=query))
    return _to_fight(seat, table="1", npcs=typed)


def _show(request: SignedInRequest, seat: Seat, refusal: object = "") -> HttpResponse:
    running: Fight | None = fight_at(seat)
    typed = seat.params.get("npcs", "")[: 2 * LINE_LIMIT]
    if running is None:
        form = BeginForm(None, at_hand(seat), typed)
        return _draw(request, seat, "acts/fights/begin.html", form=form, refusal=refusal)
    given: dict[str, Any] = {"table": Table(seat, running), "refusal": refusal}
    is_untold = any(one.is_untold for one in given["table"].played)
    if is_untold and not (typed or "table" in seat.params):
        return _draw(request, seat, "acts/fights/played.html", **given)
    given["form"] = _form_for(given["table"], npcs=typed)
    return _draw(request, seat, given["table"].combat.table_template, **given)


def _draw(request: SignedInRequest, seat: Seat, template: str, **given: Any) -> HttpResponse:
    land = seat.scene.land
    return render_desk(
        request,
        seat,
        middle="acts/fights/closed.html" if seat.scene.closed_at else template,
        is_at_fight=True,
        fight_url=fight_url(seat.scene),
        combat=combat_of(land),
        stock=_stock(seat.viewer, land),
        npc_names=_npc_names(land),
        **given,
    )


@prepared
def _stock(viewer: Viewer, land: Land) -> QuerySet[StockNpc]:
    return StockNpc.objects.visible_to(viewer).filter(land=land)


@prepared
def _npc_names(land: Land) -> QuerySet[Character, str]:
    npcs = Character.objects.active().on_roster().filter(land=land, player=None)
    return npcs.values_list("name", flat=True)[:NAMES_OFFERED]


def _form_for(table: Table, data: QueryDict | None = None, npcs: str = "") -> TableForm:
    form: TableForm = (table.combat.form_class or TableForm)(table, data, npcs)
    return form


def _add_npcs(request: SignedInRequest, seat: Seat, line: str) -> list[Character]:
    with refused_under("npcs"):
        return writes.add_npcs(actor=request.user, scene=seat.scene, line=line) if line else []


def _character(seat: Seat, public_id: str) -> Character:
    if not public_id.isalnum():
        raise Http404
    return get_object_or_404(seat.scene.land.characters, public_id=public_id)


def _to_fight(seat: Seat, **params: str) -> HttpResponseRedirect:
    query = {name: value for name, value in params.items() if value}
    return HttpResponseRedirect(reverse("fight", args=[seat.scene.public_id], query=query))
