from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.home.todo import todo
from acts.notices.mailing import misses_mail
from kh_site.accounts.policy import may_found_land, why_sign_up_is_closed
from kh_site.lands.games import every_game
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request

LANDS_SHOWN = 6


@require_safe
def home(request: Request) -> HttpResponse:
    viewer = request.viewer
    if (user := viewer.user) is None:
        return _front(request)
    context = {"todo": todo(viewer, request.GET), "misses_mail": misses_mail(user)}
    if not viewer.member_of:
        context |= {
            "readable": _readable(viewer),
            "may_found": may_found_land(user),
            # Nobody else may learn whether there are Lands that they cannot see.
            "founds_the_first": user.is_administrator and not Land.objects.exists(),
        }
    return render(request, "acts/home/home.html", context)


def _front(request: Request) -> HttpResponse:
    context = {
        "readable": _readable(request.viewer),
        "games": every_game(),
        "why_closed": why_sign_up_is_closed(request),
    }
    return render(request, "acts/home/front.html", context)


def _readable(viewer: Viewer) -> QuerySet[Land]:
    lands = Land.objects.visible_to(viewer).with_creator_flag()
    return lands.order_by("-has_creator", "-takes_players", "founded_at", "pk")[:LANDS_SHOWN]
