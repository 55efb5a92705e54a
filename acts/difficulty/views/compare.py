"""Views that compare rulings across Lands, and find duplicates within one."""

from collections import Counter
from statistics import fmean
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from acts.difficulty import comparing
from acts.difficulty.axis import Axis
from acts.difficulty.browsing import entries_matching
from acts.difficulty.finding import Finder
from acts.difficulty.matching.quantities import read_quantity
from acts.difficulty.ruling import LIMITS
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.numbers import amount
from kh_site.web.http import SignedInRequest, signed_in_page
from kh_site.web.paging import paged

PAGE_SIZE = 40
NEAR = 8


@signed_in_page
def compare(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    situation = request.GET.get("situation", "").strip()[: LIMITS["situation"]]
    context = {"land": land, "tab": "difficulty", "part": "compare", "situation": situation}
    if situation:
        context |= _situation(land, situation, request.GET.get("quantity", "").strip())
        return render(request, "acts/difficulty/compare_situation.html", context)
    return render(request, "acts/difficulty/compare_land.html", context | _land(land, request.GET))


def _situation(land: Land, situation: str, typed: str) -> dict[str, Any]:
    entries = comparing.rulings_on(land, situation)
    shared = entries_matching(comparing.shared_entries(land), situation).order_by("key")[:NEAR]
    near = {e.likeness: e.situation for e in [*shared, *Finder(land).look_up(situation, NEAR)]}
    if not entries and len(near) == 1:
        entries = comparing.rulings_on(land, *near.values())
    if not entries:
        return {"near": sorted(near.values())}
    for each in entries:
        near.pop(each.entry.likeness, None)
    prefetch_related_objects([each.entry for each in entries], "land", "list")
    subject, quantity, error = comparing.subject_of(entries), None, ""
    try:
        quantity = read_quantity(typed, subject.unit) if typed and subject.per else None
    except ValueError as fault:
        error = str(fault)
    compared = comparing.compare(entries, quantity)
    axis = Axis(each.value for each in compared.verdicts if each.value is not None)
    named = [each for each in compared.verdicts if not each.is_override]
    named.sort(key=lambda each: (not each.is_own, each.value or 0))
    return {
        "compared": compared,
        "near": sorted(near.values()),
        "axis": axis,
        "named": [(each, None if each.value is None else axis.spot(each.value)) for each in named],
        "overrides": [(axis.spot(value), count) for value, count in compared.overrides],
        "typed": typed or (amount(compared.quantity) if compared.quantity is not None else ""),
        "measure": subject.measure(compared.quantity) if compared.quantity is not None else "",
        "error": error,
    }


def _land(land: Land, query: QueryDict) -> dict[str, Any]:
    every = comparing.standing(land)
    apart = [each for each in every if each.gap]
    page = paged(apart, query, PAGE_SIZE)
    axis = Axis(value for each in page for value in [each.own, *each.others])
    rows = [
        {
            "compared": each,
            "label": each.subject.label_at(each.quantity),
            "own": axis.spot(each.own),
            "others": [(axis.spot(v), n) for v, n in sorted(Counter(each.others).items())],
            "gap": abs(each.gap),
        }
        for each in page
    ]
    lean = round(fmean(each.gap for each in every), 1) if every else 0
    return {
        "page": page,
        "rows": rows,
        "axis": axis,
        "total": len(every),
        "agreed": [each.subject.situation for each in every if not each.gap],
        "lean": abs(lean),
        "is_harsher": lean < 0,
    }
