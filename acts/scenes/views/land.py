"""A Land's scenes, table talk and lore, in lists."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.scenes.listing import SceneLine, lines_of, with_news
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.lands.access import land_to_read
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.prose.names import fold
from kh_site.web.grouping import Group, filtered, grouped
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
        "closed": _by_adventure([line for line in lines if line.scene.closed_at]),
        "party": party,
        "has_character": viewer.user and any(one.player_id == viewer.user.pk for one in party),
    }
    return render(request, "acts/scenes/land.html", context)


@require_safe
def threads(request: Request, slug: str, kind: Scene.Kind) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    lines = lines_of(_scenes(viewer, land, kind))
    may_open = viewer.belongs_to(land) if kind == Scene.Kind.TALK else viewer.runs(land)
    context = {"land": land, "tab": kind, "lines": lines, "may_open": may_open}
    if kind == Scene.Kind.LORE:
        lines.sort(key=lambda line: fold(line.scene.title))
        context["listed"] = filtered(
            lines, request.GET, group_of=_group_of, text_of=lambda line: line.scene.title
        )
    return render(request, f"acts/scenes/{kind}.html", context)


def _by_adventure(lines: list[SceneLine]) -> list[Group[SceneLine]]:
    """The latest Adventure first, each in the order of its story. Scenes in none come last."""
    groups = sorted(grouped(lines, _group_of), key=lambda group: not group.name)
    for group in groups:
        if group.name:
            group.items.sort(key=lambda line: (line.scene.opened_at, line.scene.pk))
    return groups


def _group_of(line: SceneLine) -> str:
    return line.scene.group


@prepared
def _scenes(viewer: Viewer, land: Land, kind: Scene.Kind) -> QuerySet[Scene]:
    return with_news(viewer, Scene.objects.visible_to(viewer).filter(land=land, kind=kind))
