"""The library, and the page on which a work is shared."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kh_site.lands import games
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.sharing import writes
from kh_site.sharing.codes import code_of
from kh_site.sharing.forms import ShareForm
from kh_site.sharing.kinds import Kind, every_kind, kind_or_404
from kh_site.sharing.links import link_of
from kh_site.sharing.models import Audience
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.paging import paged
from kh_site.web.versions import lock_if_sent

PAGE_SIZE = 24


@signed_in_page
def library(request: SignedInRequest) -> HttpResponse:
    if not request.viewer.creator_of:
        raise Http404
    kinds = every_kind()
    kind = kinds.get(request.GET.get("kind", ""), next(iter(kinds.values())))
    words = " ".join(request.GET.get("q", "")[:200].split())
    game = next((g.key for g in games.every_game() if g.key == request.GET.get("game")), "")
    works = kind.works().offered_to(request.viewer.creator_of)
    if game:
        works = works.filter(land__game=game)
    matches = kind.search(works, words) if words else {}
    if words:
        named = Q(name__icontains=words) | Q(description__icontains=words)
        works = works.filter(named | Q(land__name__icontains=words) | Q(pk__in=matches))
    counted = works.select_related("land").annotate(follower_count=Count("followers"))
    ordered = counted.order_by("-follower_count", "name", "pk")
    page = paged(ordered, request.GET, PAGE_SIZE)
    summaries = kind.summaries(list(page))
    followed = set(kind.works().run_by(request.viewer).values_list("source", flat=True))
    lands = Land.objects.run_by(request.viewer)
    context = {
        "kinds": kinds.values(),
        "kind": kind,
        "q": words,
        "game": game,
        "games": games.every_game(),
        "page": page,
        "cards": [(w, summaries[w.pk], matches.get(w.pk), w.pk in followed) for w in page],
        "codes": [(land, code_of(land)) for land in lands],
        "takers": [land for land in lands if kind.fits(land)],
    }
    return render(request, "kh_site/sharing/library.html", context)


@signed_in_form
def offer(request: SignedInRequest, kind: str, public_id: str) -> HttpResponse:
    """One shared work, to read, follow or copy."""
    of, viewer = kind_or_404(kind), request.viewer
    offered = of.works().offered_to(viewer.creator_of).select_related("land")
    work, refusal = get_object_or_404(offered, public_id=public_id), ""
    if request.method == "POST":
        land = land_to_run(viewer, request.POST.get("land", ""))
        follows = request.POST.get("do") == "follow"
        try:
            own = (writes.follow if follows else writes.copy)(
                actor=request.user, land=land, source=work
            )
        except ValidationError as error:
            refusal = error.messages[0]
        else:
            done = f"{land} now follows “{work}”." if follows else f"{land} has a copy of “{work}”."
            messages.success(request, done)
            return redirect(of.url_of(own))
    context = {
        "kind": of,
        "work": work,
        "refusal": refusal,
        "summary": of.summaries([work])[work.pk],
        "follower_count": work.followers.count(),
        "own_url": of.url_of(work) if viewer.runs(work.land) else "",
        "takers": _takers(viewer, of, work),
    }
    return render(request, "kh_site/sharing/offer.html", context | of.preview(work, request.GET))


@signed_in_form
def share(request: SignedInRequest, kind: str, public_id: str) -> HttpResponse:
    of = kind_or_404(kind)
    work = get_object_or_404(of.works().run_by(request.viewer), public_id=public_id)
    lock_if_sent(request, work)
    form = ShareForm(posted(request), viewer=request.viewer, work=work)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            audience = form.cleaned_data["audience"]
            writes.share(actor=request.user, work=work, audience=audience, lands=form.chosen)
            of.sharing_saved(work, request.user, request.POST)
            news = f"“{work}”: {work.get_audience_display()}."
            if work.link_token and not work.is_in_library:
                news = f"“{work}” is shared by its link alone."
            if work.is_shared and of.is_empty_to_others(work):
                messages.warning(request, f"{news} They will find nothing in it yet.")
            else:
                messages.success(request, news)
            return redirect(of.url_of(work))
    context = {
        "land": work.land,
        "tab": of.key,
        "kind": of,
        "work": work,
        "form": form,
        "back": of.url_of(work),
        "link": link_of(work),
        "is_empty_to_others": of.is_empty_to_others(work),
        "follower_count": work.followers.count(),
    }
    return render(
        request, "kh_site/sharing/share.html", context | of.sharing_context(work, request.POST)
    )


@signed_in_action
def stop_following(request: SignedInRequest, kind: str, public_id: str) -> HttpResponse:
    of = kind_or_404(kind)
    work = get_object_or_404(of.works().run_by(request.viewer), public_id=public_id)
    writes.stop_following(actor=request.user, work=work)
    messages.success(request, f"“{work}” is now your own copy, and follows no more changes.")
    return redirect(of.url_of(work))


def _takers(viewer: Viewer, kind: Kind[Any], work: Any) -> list[dict[str, Any]]:
    """Each of the viewer's Lands that the work is shared with, and how it stands to the work."""
    lands = Land.objects.run_by(viewer).exclude(pk=work.land_id)
    if work.audience == Audience.CHOSEN:
        lands = lands.filter(pk__in=work.shared_with.all())
    own = kind.works().run_by(viewer).filter(source=work).select_related("land")
    following = {each.land_id: kind.url_of(each) for each in own}
    return [
        {
            "land": land,
            "following": following.get(land.pk),
            "fits": land.game == kind.land_of(work).game,
        }
        for land in lands
    ]
