"""What the scene page shows of the dice."""

from datetime import datetime
from typing import Any

from django import template
from django.template import Context

from acts.desk.models import Act
from acts.games.base import game_of
from acts.scenes.models import Scene

REVEALED_SHOWN = 20

register = template.Library()


@register.inclusion_tag("acts/desk/_in_scene.html", takes_context=True)
def acts_in_scene(context: Context, scene: Scene, since: datetime | None = None) -> dict[str, Any]:
    """The latest revealed Acts, and whatever the game asks of this reader."""
    viewer, game = context["viewer"], game_of(scene.land)
    revealed: list[Act] = []
    if scene.is_story and viewer.belongs_to(scene.land):
        acts = Act.objects.visible_to(viewer).filter(scene=scene, is_revealed=True)
        acts = acts.filter(rolled_at__gte=since) if since else acts
        latest = acts.to_show(game).order_by("-rolled_at")
        revealed = list(latest[:REVEALED_SHOWN])[::-1]
    own = game.scene_context(viewer, scene) if scene.is_story else None
    return {
        "request": context.get("request"),
        "viewer": viewer,
        "scene": scene,
        "land": scene.land,
        "game": game,
        "revealed": revealed,
        "has_game_part": own is not None,
        **(own or {}),
    }
