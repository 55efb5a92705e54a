"""Marking a post unread, or a whole scene read, by hand."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.scenes import reading, thread, unread
from acts.scenes.access import post_to_read, scene_to_read
from acts.scenes.models import Scene
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import shown_in

LISTS = {Scene.Kind.STORY: "land", Scene.Kind.TALK: "table_talk", Scene.Kind.LORE: "lore"}


@signed_in_form
def mark_unread(request: SignedInRequest, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    if not unread.may_be_unread(request.viewer, post):
        raise Http404
    if request.method != "POST":
        context = {"post": post, "entries": reading.entries(request.viewer, [post])}
        return render(request, "acts/scenes/mark_unread.html", _about(post.scene) | context)
    unread.mark_unread(request.viewer, post, and_later="later" in request.POST)
    messages.success(request, f"Marked unread in “{post.scene}”.")
    return _to_list(post.scene)


@signed_in_form
def mark_all_read(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Posts that came after the page was drawn stay unread."""
    scene = scene_to_read(request.viewer, public_id)
    last = thread.posts_of(request.viewer, scene).order_by("posted_at").last()
    if request.method != "POST":
        context = {"last": last, "cursor": thread.to_cursor(last.posted_at) if last else ""}
        return render(request, "acts/scenes/mark_read.html", _about(scene) | context)
    if last and (until := thread.from_cursor(shown_in(request.POST).get("last"))):
        unread.mark_read(request.viewer, scene, since=None, until=min(until, last.posted_at))
        messages.success(request, f"Marked “{scene}” as read.")
    return _to_list(scene)


def _to_list(scene: Scene) -> HttpResponse:
    """Not to the scene, where showing a post would mark it read again."""
    return redirect(LISTS[Scene.Kind(scene.kind)], scene.land.slug)


def _about(scene: Scene) -> dict[str, object]:
    return {"scene": scene, "land": scene.land, "tab": scene.kind}
