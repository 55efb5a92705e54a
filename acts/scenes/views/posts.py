"""One post: its link, its quotation, its history, its kind, and taking it back."""

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe

from acts.scenes import reading, thread
from acts.scenes.access import post_to_read
from acts.scenes.models import Post
from acts.scenes.quoting import quote_of
from acts.scenes.writes import (
    lock,
    may_turn,
    may_withdraw,
    retract_result,
    turn_into_order,
    turn_into_say,
    withdraw_order,
)
from characters.sheets.models import Character
from kh_site.web.forms import refusal_as_message
from kh_site.web.http import Request, SignedInRequest, signed_in_form
from kh_site.web.versions import check_version, shown_in, version_of


@require_safe
def post(request: Request, public_id: str) -> HttpResponse:
    return redirect(thread.address_of(request.viewer, post_to_read(request.viewer, public_id)))


@require_safe
def quote(request: Request, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    if post.withdrawn_at or post.hidden_at:
        raise Http404
    if request.htmx:
        return HttpResponse(quote_of(request.viewer, post), "text/plain; charset=utf-8")
    return redirect(f"{post.scene.get_absolute_url()}?page=last&quote={post.public_id}#reply")


@require_safe
def history(request: Request, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    asked = request.GET.get("skip", "")
    skipped = int(asked) if asked.isdecimal() and len(asked) < 10 else 0
    versions = thread.page_of_history(request.viewer, post, skipped)
    if skipped and not versions:
        return redirect(request.path)
    context = {
        "versions": versions,
        "skipped": skipped,
        "earlier": skipped + len(versions) if versions and not versions[-1].is_first else None,
    }
    return render(request, "acts/scenes/history.html", _about(post) | context)


@signed_in_form
def take_back(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Withdraw an order, or retract a result."""
    post = post_to_read(request.viewer, public_id)
    is_own_order = may_withdraw(request.viewer, post)
    is_result = post.kind == Post.Kind.RESULT and request.viewer.runs(post.scene.land)
    if not (is_own_order or is_result):
        raise Http404
    if request.method == "POST":
        with transaction.atomic():
            lock(post.scene)
            post.refresh_from_db(fields=["version"])
            with refusal_as_message(request):
                check_version(
                    shown_in(request.POST).get("text"),
                    _text_version(reading.entries(request.viewer, [post])),
                    "This post was edited after you opened the page. It now reads as below.",
                )
                with refusal_as_message(request), transaction.atomic():
                    if is_result:
                        retract_result(actor=request.user, result=post)
                        undo = import_string(settings.UNDO_CHANGES)
                        undo(actor=request.user, result=post, chosen=request.POST.getlist("undo"))
                    else:
                        withdraw_order(actor=request.user, order=post.order)
                return redirect(thread.address_of(request.viewer, post))
    shown = reading.entries(request.viewer, [post])
    context = {"entries": shown, "version": _text_version(shown)}
    return render(request, "acts/scenes/take_back.html", _about(post) | context)


@signed_in_form
def change_kind(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Turn a Say into an order, or back. The button names the kind that it wants."""
    post = post_to_read(request.viewer, public_id)
    if not may_turn(request.viewer, post):
        raise Http404
    if request.method == "POST":
        write = turn_into_say if request.POST.get("into") == "say" else turn_into_order
        with refusal_as_message(request):
            write(actor=request.user, post=post)
        if request.POST.get("from") == "desk" and request.viewer.runs(post.scene.land):
            return redirect("desk_scene", post.scene.public_id)
        return redirect(thread.address_of(request.viewer, post))
    context = {"entries": reading.entries(request.viewer, [post])}
    return render(request, "acts/scenes/change_kind.html", _about(post) | context)


@require_safe
def character_posts(request: Request, public_id: str) -> HttpResponse:
    viewer = request.viewer
    characters = Character.objects.visible_to(viewer).select_related("land")
    character = get_object_or_404(characters, public_id=public_id)
    posts = character.posts.visible_to(viewer).standing().select_related("author", "scene")
    page = thread.page_before(viewer, posts, thread.read_place(request.GET.get("before", "")))
    context = {
        "land": character.land,
        "tab": "characters",
        "character": character,
        "page": page,
        "entries": page.entries[::-1],
    }
    return render(request, "acts/scenes/character_posts.html", context)


def _text_version(entries: list[reading.Entry]) -> str:
    return version_of([entry.passages for entry in entries])


def _about(post: Post) -> dict[str, object]:
    return {"post": post, "scene": post.scene, "land": post.scene.land, "tab": post.scene.kind}
