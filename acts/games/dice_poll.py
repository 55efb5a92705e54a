"""The poll that brings new dice to a scene's open page."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.games.base import WAITING, game_of
from acts.scenes.access import scene_to_play
from kh_site.web.http import Request


@require_safe
def new_dice(request: Request, public_id: str, game: str) -> HttpResponse:
    """The game's part of the scene page, or 204 while the page has every one of its `stamps`.

    A stamp stands for one die as this reader sees it, and is made of nothing else. A die that the
    page shows as waiting is news when it stops, even if it is then too old to be listed.
    """
    scene = scene_to_play(request.viewer, public_id)
    if scene.land.game != game:
        raise Http404
    rules = game_of(scene.land)
    context = rules.scene_context(request.viewer, scene)
    if context is None or not _is_news(set(context["stamps"]), set(request.GET.getlist("stamp"))):
        return HttpResponse(status=204)
    return render(request, rules.scene_template, context | {"scene": scene, "is_news": True})


def _is_news(stamps: set[str], on_page: set[str]) -> bool:
    return bool(stamps - on_page) or any(stamp.endswith(WAITING) for stamp in on_page - stamps)
