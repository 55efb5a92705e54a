"""A Land's scenes, table talk and lore, in lists.

Each list is sorted on a few columns, and only the scenes on the page shown are read whole.
"""

from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from django.core.paginator import Page
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.scenes.listing import SceneLine, latest_first, lines_by_id
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.banners.models import Banner
from kh_site.lands.access import land_to_read
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.prose.names import fold
from kh_site.web.grouping import Group, filtered, grouped, page_of_groups
from kh_site.web.http import Request
from kh_site.web.paging import paged

IN_PLAY_SHOWN, CLOSED_SHOWN, TALK_SHOWN, LORE_SHOWN, PARTY_SHOWN = 30, 60, 50, 150, 24

_group_of = attrgetter("group")
# Folding every title anew would be a quarter of a long list's time.
_folded = lru_cache(20_000)(fold)


@require_safe
def land(request: Request, slug: str) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    first = _first_of_party(viewer, land)
    context = {
        "land": land,
        "banner": next(iter(_banner(viewer, land)), None),
        "tab": Scene.Kind.STORY,
        "runs": viewer.runs(land),
        "is_member": viewer.belongs_to(land),
        "in_play": _page(request, _in_play(viewer, land), IN_PLAY_SHOWN, "in-play"),
        "closed": page_of_groups(
            _by_adventure(_closed(viewer, land)),
            request.GET,
            CLOSED_SHOWN,
            "earlier",
            load=partial(lines_by_id, viewer),
        ),
        "party": sorted(first, key=lambda one: fold(one.name)),
        "party_size": len(_party_ids(viewer, land) if len(first) == PARTY_SHOWN else first),
        "has_character": viewer.user and any(one.player_id == viewer.user.pk for one in first),
    }
    return render(request, "acts/scenes/land.html", context)


@require_safe
def threads(request: Request, slug: str, kind: Scene.Kind) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    may_open = viewer.belongs_to(land) if kind == Scene.Kind.TALK else viewer.runs(land)
    context: dict[str, object] = {"land": land, "tab": kind, "may_open": may_open}
    if kind == Scene.Kind.TALK:
        context["page"] = _page(request, _talk(viewer, land), TALK_SHOWN, "page")
    else:
        titles = sorted(_lore(viewer, land), key=lambda row: _folded(row.title))
        listed = filtered(titles, request.GET, group_of=_group_of, text_of=attrgetter("title"))
        load = partial(lines_by_id, viewer)
        page = page_of_groups(listed.groups, request.GET, LORE_SHOWN, load=load)
        context |= {"listed": listed, "page": page}
    return render(request, f"acts/scenes/{kind}.html", context)


def _page(request: Request, ids: list[int], size: int, key: str) -> "Page[SceneLine]":
    page = paged(ids, request.GET, size, key)
    page.object_list = list(lines_by_id(request.viewer, list(page)).values())
    return page


def _by_adventure(rows: list[Any]) -> list[Group[Any]]:
    """The latest Adventure first, each in the order of its story. Scenes in none come last."""
    groups = sorted(grouped(rows, _group_of), key=lambda group: not group.name)
    for group in groups:
        if group.name:
            group.items.sort(key=attrgetter("opened_at", "pk"))
    return groups


def _party(viewer: Viewer, land: Land) -> QuerySet[Character]:
    return Character.objects.visible_to(viewer).active().filter(land=land).exclude(player=None)


@prepared
def _first_of_party(viewer: Viewer, land: Land) -> QuerySet[Character]:
    """The viewer's own are always among them."""
    party = _party(viewer, land)
    if viewer.user:
        party = party.annotate(is_own=Q(player=viewer.user)).order_by("-is_own", "name")
    return party[:PARTY_SHOWN]


@prepared
def _party_ids(viewer: Viewer, land: Land) -> QuerySet[Character, int]:
    return _party(viewer, land).order_by().values_list("pk", flat=True)


@prepared
def _banner(viewer: Viewer, land: Land) -> QuerySet[Banner]:
    return Banner.objects.visible_to(viewer).filter(land=land).select_related("picture")


@prepared
def _in_play(viewer: Viewer, land: Land) -> QuerySet[Scene, int]:
    scenes = Scene.objects.visible_to(viewer).filter(land=land).in_play()
    return latest_first(viewer, scenes).values_list("pk", flat=True)


@prepared
def _closed(viewer: Viewer, land: Land) -> QuerySet[Scene, Any]:
    scenes = Scene.objects.visible_to(viewer).filter(land=land).stories().exclude(closed_at=None)
    return latest_first(viewer, scenes).values_list("pk", "group", "opened_at", named=True)


@prepared
def _talk(viewer: Viewer, land: Land) -> QuerySet[Scene, int]:
    scenes = Scene.objects.visible_to(viewer).filter(land=land, kind=Scene.Kind.TALK)
    return latest_first(viewer, scenes).values_list("pk", flat=True)


@prepared
def _lore(viewer: Viewer, land: Land) -> QuerySet[Scene, Any]:
    scenes = Scene.objects.visible_to(viewer).filter(land=land, kind=Scene.Kind.LORE)
    return scenes.order_by("-pk").values_list("pk", "group", "title", named=True)
