from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.home.owing import owing
from characters.concepts.models import Concept
from kh_site.accounts.policy import may_found_land, why_sign_up_is_closed
from kh_site.lands.games import every_game
from kh_site.lands.models import Land
from kh_site.web.http import Request

LANDS_SHOWN = 6


@require_safe
def home(request: Request) -> HttpResponse:
    viewer = request.viewer
    # Lazy: a page that does not show these does not ask for them.
    readable = Land.objects.visible_to(viewer).order_by("-takes_players", "founded_at")
    context: dict[str, object] = {"readable": readable[:LANDS_SHOWN]}
    if (user := viewer.user) is None:
        context |= {"games": every_game(), "may_sign_up": why_sign_up_is_closed(request) is None}
        return render(request, "acts/home/front.html", context)
    context |= {
        "owing": owing(viewer),
        "concepts": Concept.objects.awaiting(viewer).select_related("land", "applicant"),
        "may_found": lambda: may_found_land(user),
    }
    return render(request, "acts/home/home.html", context)
