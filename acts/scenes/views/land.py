"""A Land's scenes, table talk and lore, in lists."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.scenes.listing import lines_of, with_news
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.lands.access import land_to_read
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.http import Request


@require_safe
def land(request: Request, slug: str) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    lines = lines_of(_scenes(viewer, land, Scene.Kind.STORY))
    party = list(
        Character.objects.visible_to(viewer).active().filter(land=land).exclude(player=None)
    )
    context = {
        "land": land,
        "tab": Scene.Kind.STORY,
        "runs": viewer.runs(land),
        "is_member": viewer.belongs_to(land),
        "in_play": [line for line in lines if not line.scene.closed_at],
        "closed": [line for line in lines if line.scene.closed_at],
        "party": party,
        "has_character": viewer.user and any(one.player_id == viewer.user.pk for one in party),
    }
    return render(request, "acts/scenes/land.html", context)


@require_safe
def threads(request: Request, slug: str, kind: Scene.Kind) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    lines = lines_of(_scenes(viewer, land, kind))
    if kind == Scene.Kind.LORE:
        lines.sort(key=lambda line: line.scene.title.casefold())
    may_open = viewer.belongs_to(land) if kind == Scene.Kind.TALK else viewer.runs(land)
    context = {"land": land, "tab": kind, "lines": lines, "may_open": may_open}
    return render(request, f"acts/scenes/{kind}.html", context)


@prepared
def _scenes(viewer: Viewer, land: Land, kind: Scene.Kind) -> QuerySet[Scene]:
    return with_news(viewer, Scene.objects.visible_to(viewer).filter(land=land, kind=kind))
