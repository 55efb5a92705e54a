"""The list of passages that came in for the Creators only."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from acts.stories.forms import ReviewForm
from acts.stories.models import HeldPart, HeldPartQuerySet
from acts.stories.previewing import html_of
from acts.stories.reviewing import keep_part, release_part
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.paging import paged

PARTS_A_PAGE = 25
DONE = {
    "everyone": "shown to all who read the scene",
    "named": "shown to the Characters that you ticked",
    "keep": "kept for the Creators",
}


@signed_in_form
def review(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    held = HeldPart.objects.visible_to(request.viewer).filter(post__scene__land=land)
    held = held.select_related("post__scene__land", "post__author", "post__character")
    characters = list(land.characters.exclude(player=None))
    form = ReviewForm(posted(request), characters)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            count = _carry_out(request, form, held)
            done = DONE[form.cleaned_data["verdict"]]
            messages.success(request, f"{count} passage{pluralize(count)} {done}.")
            return redirect(request.get_full_path())
    page = paged(held.order_by("pk"), request.GET, PARTS_A_PAGE)
    unread = land.scenes.filter(imported__was_open=False, is_private=True, presences=None)
    context = {
        "land": land,
        "form": form,
        "page": page,
        "parts": [(part, html_of(part.text)) for part in page],
        "characters": characters,
        "ticked": {*request.POST.getlist("parts"), *request.POST.getlist("readers")},
        "scenes": unread.order_by("opened_at"),
    }
    return render(request, "acts/stories/review.html", context)


def _carry_out(request: SignedInRequest, form: ReviewForm, held: HeldPartQuerySet) -> int:
    ticked, verdict = set(form.ticked()[:PARTS_A_PAGE]), form.cleaned_data["verdict"]
    parts = list(held.filter(public_id__in=ticked).order_by("post__scene", "pk"))
    if len(parts) < len(ticked):
        raise ValidationError("One of those has been reviewed since, so nothing was changed.")
    for part in parts:
        if verdict == "keep":
            keep_part(actor=request.user, part=part)
        else:
            to = form.readers() if verdict == "named" else None
            release_part(actor=request.user, part=part, to=to)
    return len(parts)
