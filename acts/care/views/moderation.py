"""Views for a Land's care page, for hiding and restoring posts, and for heeding pauses."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.care import hiding
from acts.care.forms import HideForm
from acts.care.models import Pause, Report
from acts.care.pauses import heed_pause
from acts.scenes.access import post_to_read
from acts.scenes.models import Post
from acts.scenes.reading import entries
from kh_site.lands.access import land_to_run
from kh_site.moderation.log import log_page
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page

#: Of pauses and of reports, oldest first. The rest move up as these are dealt with.
WAITING_SHOWN = 50
HIDDEN_SHOWN = 20


@signed_in_page
def care(request: SignedInRequest, slug: str) -> HttpResponse:
    viewer = request.viewer
    land = land_to_run(viewer, slug)
    pauses = Pause.objects.visible_to(viewer).filter(scene__land=land).waiting()
    reports = Report.objects.visible_to(viewer).filter(
        post__scene__land=land, to=Report.To.CREATORS, closed_at=None
    )
    hidden = Post.objects.visible_to(viewer).filter(scene__land=land).exclude(hidden_at=None)
    hidden = hidden.select_related("scene", "author", "character").order_by("-hidden_at", "-pk")
    context = {
        "land": land,
        "tab": "care",
        "pauses": pauses.select_related("scene").order_by("pk")[:WAITING_SHOWN],
        "reports": reports.to_show().defer("snapshot").order_by("pk")[:WAITING_SHOWN],
        "hidden": Paginator(hidden, HIDDEN_SHOWN).get_page(request.GET.get("hidden")),
        "log": log_page(viewer, land, request.GET.get("page")),
    }
    return render(request, "acts/care/care.html", context)


@signed_in_action
def heed(request: SignedInRequest, public_id: str) -> HttpResponse:
    pause = get_object_or_404(Pause.objects.visible_to(request.viewer), public_id=public_id)
    heed_pause(actor=request.user, pause=pause)
    return redirect("care", pause.scene.land.slug)


@signed_in_form
def hide(request: SignedInRequest, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    if not request.viewer.runs(post.scene.land):
        raise Http404
    # The form says which it means, so that two Creators hiding at once do not undo each other.
    is_ours = hiding.is_hidden_by_creators(post)
    form = HideForm(posted(request), initial={"hidden": not is_ours})
    if form.is_valid():
        is_hidden = form.cleaned_data["hidden"]
        write = hiding.hide_post if is_hidden else hiding.restore_post
        with refusals_on(form):
            write(actor=request.user, post=post, reason=form.cleaned_data["reason"])
            news = f"The post is {'hidden' if is_hidden else 'restored'}."
            if post.hidden_at and not is_hidden:
                news = "Your hide is lifted. The Administrator’s still stands."
            messages.success(request, news)
            return redirect(post)
    context = {
        "form": form,
        "land": post.scene.land,
        "post": post,
        "entries": entries(request.viewer, [post]),
        "is_restoring": not form.cleaned_data["hidden"] if form.is_bound else is_ours,
        "is_held": hiding.is_hidden_by_administrator(post),
    }
    return render(request, "acts/care/hide.html", context)
