from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.home.owing import owing
from kh_site.accounts.policy import may_found_land, why_sign_up_is_closed
from kh_site.lands.games import every_game
from kh_site.lands.models import Land
from kh_site.web.http import Request

LANDS_SHOWN = 6


@require_safe
def home(request: Request) -> HttpResponse:
    viewer = request.viewer
    if viewer.member_of:
        return render(request, "acts/home/home.html", {"owing": owing(viewer)})
    readable = Land.objects.visible_to(viewer).order_by("-takes_players", "founded_at")
    context: dict[str, object] = {"readable": readable[:LANDS_SHOWN]}
    if viewer.user:
        context |= {"owing": owing(viewer), "may_found": may_found_land(viewer.user)}
        return render(request, "acts/home/home.html", context)
    context |= {"games": every_game(), "may_sign_up": why_sign_up_is_closed(request) is None}
    return render(request, "acts/home/front.html", context)
