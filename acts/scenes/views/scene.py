"""Reading a scene."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from acts.scenes import reading, unread
from acts.scenes.access import scene_with_read_mark
from acts.scenes.forms import ReplyForm
from acts.scenes.models import Order, Post, Scene
from acts.scenes.models.read_mark import Span, Unread
from acts.scenes.participation import Participation, participation_in
from acts.scenes.quoting import with_quote
from acts.scenes.thread import Page, Thread, address_of, from_cursor, summary_of, to_cursor
from acts.scenes.views.game_fields import order_fields
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.http import Request


@require_safe
def scene(request: Request, public_id: str) -> HttpResponse:
    return show_scene(request, public_id)


def show_scene(
    request: Request, public_id: str, form: ReplyForm | None = None, **extra: object
) -> HttpResponse:
    """A scene's page. With a `form` that was sent back, it is the last."""
    viewer = request.viewer
    scene, mark, has_summary = scene_with_read_mark(viewer, public_id)
    story_only = "story" in request.GET and scene.is_story and form is None
    thread = Thread(viewer, scene, story_only)
    page = thread.before() if form else _page_asked_for(request, thread)
    left = before = mark or Unread()
    # Story only leaves words out, so it reads nothing.
    if not story_only and request.method != "HEAD":
        left = unread.mark_shown(viewer, scene, page.posts, before)
    participation = participation_in(viewer, scene)
    new = (post for post in page.posts if post.posted_at in before)
    first_new = next((post for post in new if unread.may_be_unread(viewer, post)), None)
    context = {
        "land": scene.land,
        "tab": scene.kind,
        "scene": scene,
        "cast": participation.cast,
        "members": participation.members,
        "runs": viewer.runs(scene.land),
        "summary": reading.entries(viewer, summary_of(viewer, scene)) if has_summary else [],
        "page": page,
        "entries": page.entries,
        # On a first visit everything is new, and a mark would say nothing.
        "first_new": first_new if mark else None,
        "first_unread": viewer.owner and _first_unread_link(scene, page, first_new, left),
        "story_only": story_only,
        "keep": "&story" if story_only else "",
    }
    if scene.kind == Scene.Kind.LORE:
        return render(request, "acts/scenes/lore_page.html", context)
    if not page.has_later and not story_only:
        context |= _reply_context(request, participation, form)
    return render(request, "acts/scenes/scene.html", context | extra)


@require_safe
def first_unread(request: Request, public_id: str) -> HttpResponse:
    scene, mark, _ = scene_with_read_mark(request.viewer, public_id)
    left = mark or Unread()
    if was_new := from_cursor(request.GET.get("new")):
        left = left.plus(Span.of(was_new))
    if post := unread.first_unread(request.viewer, scene, left):
        return redirect(address_of(request.viewer, post))
    return redirect(f"{scene.get_absolute_url()}?page=last#end")


@require_safe
def new_posts(request: Request, public_id: str) -> HttpResponse:
    """The poll. A hidden scene, a missing one and a quiet one all give 204."""
    viewer = request.viewer
    since = from_cursor(request.GET.get("after"))
    if since is None or not _any_news(viewer, public_id, since):
        return HttpResponse(status=204)
    scene, mark, _ = scene_with_read_mark(viewer, public_id)
    page = Thread(viewer, scene).since(since)
    if not page.posts:
        return HttpResponse(status=204)
    if request.method != "HEAD":
        unread.mark_shown(viewer, scene, page.posts, mark or Unread())
    results = [post.pk for post in page.posts if post.kind == Post.Kind.RESULT]
    context = {
        "land": scene.land,
        "scene": scene,
        "page": page,
        "entries": page.entries,
        "answered": _answered_by(viewer, results),
    }
    return render(request, "acts/scenes/_arrivals.html", context)


def _first_unread_link(scene: Scene, page: Page, first_new: Post | None, left: Unread) -> str:
    """To the first post that was unread when the page was asked for, which may be on it."""
    has_earlier = page.has_earlier and any(
        left.spans[0].after < post.posted_at for post in page.posts[:1]
    )
    if first_new and not has_earlier:
        return f"#post-{first_new.public_id}"
    path = f"/scenes/{scene.public_id}/unread/"
    if first_new:
        return f"{path}?new={to_cursor(first_new.posted_at)}"
    return path if has_earlier or page.has_later else ""


def _page_asked_for(request: Request, thread: Thread) -> Page:
    if before := from_cursor(request.GET.get("before")):
        page = thread.before(before)
        return page if page.has_earlier else thread.after()
    if request.GET.get("page") == "last":
        return thread.before()
    page = thread.after(from_cursor(request.GET.get("after")))
    return page if page.posts or not page.has_earlier else thread.before()


def _reply_context(
    request: Request, participation: Participation, form: ReplyForm | None
) -> dict[str, object]:
    quoted = request.GET.get("quote") or request.POST.get("quoted")
    if form is None and participation.may_talk:
        body = with_quote(request.viewer, participation, quoted)
        form = ReplyForm(characters=participation.characters, initial={"body": body})
    game_form = order_fields(request, participation.scene) if participation.characters else None
    return {"participation": participation, "form": form, "game_form": game_form, "quoted": quoted}


@prepared
def _any_news(viewer: Viewer, public_id: str, since: datetime) -> QuerySet[Post, int]:
    posts = Post.objects.visible_to(viewer).in_thread().filter(scene__public_id=public_id)
    return posts.filter(posted_at__gt=since).values_list("pk", flat=True)[:1]


@prepared
def _answered_by(viewer: Viewer, results: list[int]) -> QuerySet[Order, str]:
    answered = Order.objects.visible_to(viewer).filter(result__in=results)
    return answered.values_list("post__public_id", flat=True)
