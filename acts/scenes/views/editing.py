"""Views for editing a post and the story so far."""

from collections.abc import Callable

from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.forms import BaseForm
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.scenes import reading, thread
from acts.scenes.access import post_to_read, scene_to_run
from acts.scenes.forms import EditForm
from acts.scenes.models import Order, Post, Scene
from acts.scenes.views.game_fields import attach, order_fields
from acts.scenes.views.previewing import preview_fragment, wants_preview_alone, write_or_preview
from acts.scenes.writes import edit_post, may_edit, pin_summary, source_to_edit
from kh_site.web.forms import posted
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def edit(request: SignedInRequest, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    if not may_edit(request.viewer, post):
        raise Http404
    # The game's fields are merged with what is stored, which must then stay as it is.
    lock_if_sent(request, post.scene)
    source = source_to_edit(request.viewer, post)
    form = EditForm(posted(request), initial={"body": source}, version=post.version)
    # A Say that was once an order keeps its row.
    orders = Order.objects.filter(post=post, post__kind=Post.Kind.ORDER)
    order = orders.exclude(status=Order.Status.ANSWERED).first()
    game_form = order_fields(request, post.scene, order) if order else None

    @transaction.atomic
    def write() -> Post:
        if order:
            attach(request.user, order, game_form)
        # A copy of its own, since a preview is undone in the database only.
        fresh = post_to_read(request.viewer, public_id)
        return edit_post(actor=request.user, post=fresh, version=form.version, **form.cleaned_data)

    return _editor(request, post.scene, post, form, write, game_form)


@signed_in_form
def summary(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    pinned = scene.posts.filter(kind=Post.Kind.SUMMARY).first()
    text, version = (pinned.source(), pinned.version) if pinned else ("", 0)
    form = EditForm(posted(request), initial={"body": text}, version=version)
    del form.fields["seal_history"]

    def write() -> Post:
        return pin_summary(
            actor=request.user, scene=scene, version=form.version, **form.cleaned_data
        )

    return _editor(request, scene, pinned, form, write)


def _editor(
    request: SignedInRequest,
    scene: Scene,
    post: Post | None,
    form: EditForm,
    write: Callable[[], Post],
    game_form: BaseForm | None = None,
) -> HttpResponse:
    saved, preview = write_or_preview(request, form, write)
    if saved:
        return redirect(thread.address_of(request.viewer, saved))
    if wants_preview_alone(request):
        return preview_fragment(request, form, preview)
    is_stale = form.has_error(NON_FIELD_ERRORS, "stale")
    if is_stale:
        # Read afresh, since the other version may have been saved during this very request.
        post = scene.posts.get(pk=post.pk) if post else scene.posts.get(kind=Post.Kind.SUMMARY)
        # Having been shown it, the writer may now save over it.
        form.version = post.version
    current = reading.entries(request.viewer, [post]) if post else []
    is_summary = post is None or post.kind == Post.Kind.SUMMARY
    context = {
        "land": scene.land,
        "tab": scene.kind,
        "scene": scene,
        "post": post,
        "is_summary": is_summary,
        "order": current[0].order if current else None,
        "form": form,
        "game_form": game_form,
        "draft": f"edit:{post.public_id if post and not is_summary else scene.public_id}",
        "preview": preview,
        "theirs": current if is_stale else [],
    }
    return render(request, "acts/scenes/edit.html", context)
