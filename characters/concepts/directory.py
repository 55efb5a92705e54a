"""The list of Lands, where joining begins."""

import re

from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.concepts.forms import DirectoryForm
from characters.concepts.models import Concept
from kh_site.accounts.policy import may_found_land
from kh_site.lands.models import Land, LandQuerySet
from kh_site.web.http import Request
from kh_site.web.paging import paged

PAGE = 24
OWN_CONCEPTS = 10


@require_safe
def directory(request: Request) -> HttpResponse:
    viewer, form = request.viewer, DirectoryForm(request.GET)
    form.is_valid()
    lands = _narrow(Land.objects.listed_for(viewer).with_creator_flag(), **form.cleaned_data)
    cards = lands.select_related("banner__picture").defer("description", "description_html")
    page = paged(cards.order_by("-takes_players", Lower("name"), "slug"), request.GET, PAGE)
    own = Concept.objects.visible_to(viewer).filter(applicant=viewer.user)
    own = own.exclude(status=Concept.Status.APPROVED).for_lists().order_by("-waiting_since", "-pk")
    context = {
        "form": form,
        "page": page,
        "is_narrowed": any(form.cleaned_data.values()),
        "may_found": viewer.user is not None and may_found_land(viewer.user),
        "concepts": own[:OWN_CONCEPTS],
    }
    return render(request, "characters/concepts/directory.html", context)


def _narrow(lands: LandQuerySet, q: str = "", game: str = "", taking: bool = False) -> LandQuerySet:
    # On SQLite `icontains` would tell "Île" from "île".
    for word in map(re.escape, q.split()):
        lands = lands.filter(Q(name__iregex=word) | Q(premise__iregex=word))
    if game:
        lands = lands.filter(game=game)
    return lands.filter(Q(has_creator=True), takes_players=True) if taking else lands
