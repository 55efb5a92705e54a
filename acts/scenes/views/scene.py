"""Reading a scene."""

from datetime import datetime

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from acts.scenes import reading, thread, unread
from acts.scenes.access import scene_to_read
from acts.scenes.forms import ReplyForm
from acts.scenes.models import Order, Post, Scene
from acts.scenes.quoting import with_quote
from acts.scenes.seats import Seat, seat_in
from acts.scenes.views.game_fields import order_fields
from kh_site.web.http import Request


@require_safe
def scene(request: Request, public_id: str) -> HttpResponse:
    return show_scene(request, scene_to_read(request.viewer, public_id))


def show_scene(
    request: Request, scene: Scene, form: ReplyForm | None = None, **extra: object
) -> HttpResponse:
    """A scene's page. With a `form` that was sent back, it is the last."""
    viewer = request.viewer
    story_only = "story" in request.GET and scene.is_story and form is None
    page = _page_asked_for(request, scene, story_only=story_only, is_last=form is not None)
    mark = unread.read_to(viewer, scene)
    if page.posts and not story_only:
        unread.mark_read(viewer, scene, since=mark, until=page.posts[-1].posted_at)
    summary = scene.posts.visible_to(viewer).filter(kind=Post.Kind.SUMMARY)
    cast = reading.cast_for(viewer, scene)
    context = {
        "land": scene.land,
        "tab": scene.kind,
        "scene": scene,
        "cast": cast,
        "runs": viewer.runs(scene.land),
        "summary": reading.entries(viewer, summary),
        "page": page,
        "entries": page.entries,
        "first_new": mark and _first_new(request, page, mark),
        "story_only": story_only,
        "keep": "&story" if story_only else "",
    }
    if scene.kind == Scene.Kind.LORE:
        return render(request, "acts/scenes/lore_page.html", context)
    if not page.has_later and not story_only:
        context |= _reply_context(request, seat_in(viewer, scene), page, form)
    return render(request, "acts/scenes/scene.html", context | extra)


@require_safe
def first_unread(request: Request, public_id: str) -> HttpResponse:
    scene = scene_to_read(request.viewer, public_id)
    if post := unread.first_unread(request.viewer, scene):
        return redirect(thread.address_of(request.viewer, post))
    return redirect(f"{scene.get_absolute_url()}?page=last#end")


@require_safe
def new_posts(request: Request, public_id: str) -> HttpResponse:
    """The poll. A hidden scene, a missing one and a quiet one all give 204."""
    viewer = request.viewer
    since = thread.from_cursor(request.GET.get("after"))
    posts = Post.objects.visible_to(viewer).in_thread().filter(scene__public_id=public_id)
    if since is None or not posts.filter(posted_at__gt=since).exists():
        return HttpResponse(status=204)
    scene = scene_to_read(viewer, public_id)
    page = thread.page_after(viewer, thread.posts_of(viewer, scene), since)
    if not page.posts:
        return HttpResponse(status=204)
    mark = unread.read_to(viewer, scene)
    unread.mark_read(viewer, scene, since=mark, until=page.posts[-1].posted_at)
    answered = Order.objects.visible_to(viewer).filter(result__in=page.posts)
    context = {
        "land": scene.land,
        "scene": scene,
        "page": page,
        "entries": page.entries,
        "answered": answered.values_list("post__public_id", flat=True),
    }
    return render(request, "acts/scenes/_arrivals.html", context)


def _page_asked_for(
    request: Request, scene: Scene, *, story_only: bool, is_last: bool
) -> thread.Page:
    viewer = request.viewer
    posts = thread.posts_of(viewer, scene)
    if story_only:
        posts = posts.standing().exclude(kind=Post.Kind.TALK)
    before = thread.from_cursor(request.GET.get("before"))
    if not (is_last or before or request.GET.get("page") == "last"):
        after = thread.from_cursor(request.GET.get("after"))
        page = thread.page_after(viewer, posts, after, story_only=story_only)
        if page.posts or not after:
            return page
    page = thread.page_before(viewer, posts, before, story_only=story_only)
    if before and not page.has_earlier:
        return thread.page_after(viewer, posts, story_only=story_only)
    return page


def _first_new(request: Request, page: thread.Page, mark: datetime) -> Post | None:
    return next((post for post in page.posts if unread.is_unread(request.viewer, post, mark)), None)


def _reply_context(
    request: Request, seat: Seat, page: thread.Page, form: ReplyForm | None
) -> dict[str, object]:
    if form is None and seat.may_talk:
        quoted = with_quote(request.viewer, seat, request.GET.get("quote"))
        form = ReplyForm(characters=seat.characters, initial={"body": quoted})
    game_form = order_fields(request, seat.scene) if seat.characters else None
    return {"seat": seat, "form": form, "game_form": game_form}
