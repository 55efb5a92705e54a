"""Views for a Land's record and for one Act."""

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import render

from acts.desk.access import act_to_run, back_from_act
from acts.desk.edits import order_as_edited
from acts.desk.models import Act, ActChange, PlainRoll
from acts.desk.models.act import UNTOLD
from acts.desk.page import refuse_for_act
from acts.desk.record import PAGE, add_partners, fairness, page_of
from acts.desk.writes import reveal_act
from acts.games.base import game_of
from acts.scenes.thread import from_cursor, to_cursor
from kh_site.lands.access import land_to_run
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_page
from kh_site.web.versions import shown_number


@signed_in_page
def record(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    every = Act.objects.visible_to(request.viewer).filter(land=land)
    asked = {name: request.GET.get(name, "") for name in ("character", "skill")}
    acts = every.filter(character__public_id=asked["character"]) if asked["character"] else every
    acts = acts.filter(skill=asked["skill"]) if asked["skill"] else acts
    if "changed" in request.GET:
        acts = acts.filter(Exists(ActChange.objects.filter(act=OuterRef("pk"))), version__gt=1)
    skills = every.exclude(skill="").order_by("skill").values_list("skill", flat=True)
    rolled_for = land.characters.filter(Exists(Act.objects.filter(character=OuterRef("pk"))))
    shown, has_more = page_of(acts, land, request.GET.get("before", ""))
    context = {
        "land": land,
        "tab": "record",
        "game": game_of(land),
        "acts": shown,
        "has_more": has_more,
        "asked": asked,
        "characters": list(rolled_for.values_list("public_id", "name")),
        "skills": skills.distinct(),
        "fairness": None if request.GET.get("before") else fairness(land, request.GET),
    }
    return render(request, "acts/desk/record.html", context)


@signed_in_page
def plain_record(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    rolls = PlainRoll.objects.visible_to(request.viewer).filter(scene__land=land)
    if before := from_cursor(request.GET.get("before")):
        rolls = rolls.filter(rolled_at__lt=before)
    found = list(
        rolls.select_related("scene", "rolled_by").order_by("-rolled_at", "-pk")[: PAGE + 1]
    )
    earlier = to_cursor(found[PAGE - 1].rolled_at) if len(found) > PAGE else ""
    context = {"land": land, "tab": "record", "rolls": found[:PAGE], "earlier": earlier}
    return render(request, "acts/desk/plain_record.html", context)


@signed_in_page
def act(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = act_to_run(request.viewer, public_id)
    add_partners([act])
    act.is_untold = Act.objects.filter(UNTOLD, pk=act.pk).exists()
    context = {
        "act": act,
        "land": act.land,
        "scene": act.scene,
        "tab": "record",
        "game": act.rules,
        "on_own_page": True,
        "changes": act.changes.select_related("actor"),
        "edited": order_as_edited(act),
    }
    return render(request, "acts/desk/act.html", context)


@signed_in_action
def reveal(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = act_to_run(request.viewer, public_id)
    revealed, version = "hide" not in request.POST, shown_number(request.POST, "act")
    try:
        reveal_act(actor=request.user, act=act, revealed=revealed, version=version)
    except ValidationError as error:
        return refuse_for_act(request, act, error)
    return back_from_act(request, act)
