"""A Land's entries, in all its lists or in one, and the history of their use."""

from typing import Any

from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import render

from acts.difficulty.access import list_to_run
from acts.difficulty.browsing import entries_matching, page_of
from acts.difficulty.duplicates import likely_duplicates
from acts.difficulty.finding import Finder
from acts.difficulty.following import is_behind
from acts.difficulty.models import DifficultyList, Entry, Use
from kh_site.lands.access import land_to_play, land_to_run
from kh_site.lands.models import Land
from kh_site.web.http import SignedInRequest, signed_in_page
from kh_site.web.paging import paged

USES_ON_A_PAGE = 50
VIEWS = {
    "": ("In use", Q(retired_at=None)),
    "used": ("Most used", Q(retired_at=None, use_count__gt=0)),
    "held": ("Held back", Q(retired_at=None, is_held=True)),
    "overridden": ("Overridden", Q(is_overridden=True, is_followed=True)),
    "retired": ("Retired", Q(retired_at__isnull=False)),
}


@signed_in_page
def entries(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_play(request.viewer, slug)
    if not request.viewer.runs(land):
        return _for_players(request, land)
    return render(request, "acts/difficulty/entries.html", _browsed(request, land))


@signed_in_page
def one_list(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    of = list_to_run(request.viewer, slug, public_id)
    context = _browsed(request, of.land, of) | {"is_behind": is_behind(of)}
    return render(request, "acts/difficulty/entries.html", context)


@signed_in_page
def history(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    uses = Use.objects.visible_to(request.viewer).filter(land=land).select_related("entry", "actor")
    page = paged(uses.defer("terms"), request.GET, USES_ON_A_PAGE)
    context = {"land": land, "tab": "difficulty", "part": "history", "page": page}
    return render(request, "acts/difficulty/history.html", context)


@signed_in_page
def duplicates(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    pairs = [((a, b), (b, a)) for a, b in likely_duplicates(land)]
    context = {"land": land, "tab": "difficulty", "part": "duplicates", "pairs": pairs}
    return render(request, "acts/difficulty/duplicates.html", context)


def _browsed(
    request: SignedInRequest, land: Land, of: DifficultyList | None = None
) -> dict[str, Any]:
    every = Entry.objects.visible_to(request.viewer).filter(land=land)
    every = every.filter(list=of) if of else every
    words, show = request.GET.get("q", "").strip(), request.GET.get("show", "")
    show = show if show in VIEWS else ""
    viewed = every.filter(VIEWS[show][1]).select_related("list")
    order = ["-use_count"] if show == "used" else []
    page = page_of(entries_matching(viewed, words), request.GET, *order)
    if words and not page:
        # Nothing has those very words, so try as the panel would, forgiving typos.
        near = [entry.pk for entry in Finder(land).look_up(words, 20)]
        page = page_of(viewed.filter(pk__in=near), request.GET, *order)
    counts = every.aggregate(
        **{f"n{k}": Count("pk", filter=rule) for k, (_, rule) in VIEWS.items()}
    )
    sizes = Count("entries", filter=Q(entries__retired_at=None))
    lists = DifficultyList.objects.visible_to(request.viewer).filter(land=land)
    return {
        "land": land,
        "tab": "difficulty",
        "part": "entries",
        "work": of,
        "lists": lists.annotate(size=sizes).order_by("-is_home", "pk"),
        "page": page,
        "q": words,
        "show": show,
        "views": [
            (k, label, counts[f"n{k}"]) for k, (label, _) in VIEWS.items() if counts[f"n{k}"]
        ],
        "held_count": counts["nheld"],
        "follower_count": of.followers.count() if of else 0,
    }


def _for_players(request: SignedInRequest, land: Land) -> HttpResponse:
    if not DifficultyList.objects.visible_to(request.viewer).filter(land=land).exists():
        raise Http404
    words = request.GET.get("q", "").strip()
    shown = Entry.objects.visible_to(request.viewer).filter(land=land)
    page = page_of(entries_matching(shown, words, in_keywords=False), request.GET)
    context = {"land": land, "tab": "difficulty", "page": page, "q": words}
    return render(request, "acts/difficulty/for_players.html", context)
