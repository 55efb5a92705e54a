"""The template tag for revealed Acts and a game's dice on a scene's page."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache

from django import template
from django.db.models import QuerySet
from django.template import Context
from django.template.loader import render_to_string

from acts.desk.models import Act, Change
from acts.desk.writes.undoing import undoable
from acts.games.base import Game, game_of
from acts.scenes.models import Post, Scene
from kh_site import clock
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

REVEALED_SHOWN = 20
#: After this they are folded away, or they would seem to answer whatever was posted last.
FRESH_FOR = timedelta(days=2)

register = template.Library()


@register.simple_tag(takes_context=True)
def acts_in_scene(context: Context, scene: Scene, since: datetime | None = None) -> str:
    """The latest revealed Acts, and whatever the game asks of this reader."""
    if not scene.is_story:
        return ""
    viewer, game = context["viewer"], game_of(scene.land)
    is_member = viewer.belongs_to(scene.land)
    revealed = _revealed_in(game)(viewer, scene, since or None)[::-1] if is_member else []
    own = game.scene_context(viewer, scene)
    if not revealed and own is None:
        return ""
    shown = {name: context.get(name) for name in ("request", "csrf_token", "viewer")}
    shown |= {"scene": scene, "land": scene.land, "game": game, "revealed": revealed}
    shown["is_fresh"] = any(act.rolled_at > clock.now() - FRESH_FOR for act in revealed)
    shown |= {"has_game_part": own is not None, **(own or {})}
    return render_to_string("acts/desk/_in_scene.html", shown)


@cache
def _revealed_in(game: Game) -> Callable[[Viewer, Scene, datetime | None], list[Act]]:
    @prepared
    def revealed(viewer: Viewer, scene: Scene, since: datetime | None) -> QuerySet[Act]:
        acts = Act.objects.visible_to(viewer).filter(scene=scene, is_revealed=True)
        acts = acts.filter(rolled_at__gte=since) if since else acts
        return acts.to_show(game).order_by("-rolled_at", "-pk")[:REVEALED_SHOWN]

    return revealed


@register.simple_tag
def undoable_changes(result: Post) -> list[Change]:
    return undoable(result)
