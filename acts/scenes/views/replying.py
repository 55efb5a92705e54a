"""Sending an order, a Say, or a word out of character."""

from contextlib import nullcontext
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from acts.scenes import thread
from acts.scenes.access import scene_to_play
from acts.scenes.forms import ReplyForm
from acts.scenes.models import Post, Scene
from acts.scenes.models.post import OWN_WORDS
from acts.scenes.participation import participation_in
from acts.scenes.views.game_fields import attach, order_fields
from acts.scenes.views.previewing import preview_fragment, wants_preview_alone, write_or_preview
from acts.scenes.views.scene import show_scene
from acts.scenes.writes import post_talk, say, submit_order
from acts.scenes.writes.drafts import check_still_private
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.http import SignedInRequest, signed_in_action
from kh_site.web.refusals import form_is_at
from kh_site.web.versions import Stale, is_repeated, shown_in

MISSED_READ = 20


@form_is_at("/scenes/{public_id}/?page=last#end")
@signed_in_action
def reply(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_play(request.viewer, public_id)
    participation = participation_in(request.viewer, scene)
    form = ReplyForm(request.POST, characters=participation.characters)
    game_form = order_fields(request, scene) if participation.characters else None

    def write() -> Post:
        body = form.cleaned_data["body"]
        if "preview" not in request.POST:
            check_still_private(scene, shown_in(request.POST))
            _check_nothing_was_missed(request, scene, form)
        if "talk" in request.POST or ("preview" in request.POST and not participation.characters):
            return post_talk(actor=request.user, scene=scene, body=body)
        character = form.chosen_character()
        if "say" in request.POST:
            return say(actor=request.user, scene=scene, character=character, body=body)
        with transaction.atomic() if game_form else nullcontext():
            order = submit_order(actor=request.user, scene=scene, character=character, body=body)
            attach(request.user, order, game_form)
        return order.post

    post, preview = write_or_preview(request, form, write)
    if post:
        return redirect(f"{scene.get_absolute_url()}?page=last#post-{post.public_id}")
    if wants_preview_alone(request):
        return preview_fragment(request, form, preview)
    return show_scene(request, public_id, form, preview=preview, game_form=game_form)


def _check_nothing_was_missed(request: SignedInRequest, scene: Scene, form: ReplyForm) -> None:
    """`posts` follows the poll. `own` does not, so a sending whose answer was lost is noticed."""
    shown = shown_in(request.POST)
    since = thread.from_cursor(shown.get("posts"))
    if since is None:
        return
    missed = _missed(request.viewer, scene, since, thread.from_cursor(shown.get("own")) or since)
    names = [post.byline for post in missed if post.author_id != request.user.pk]
    speaker = None if "talk" in request.POST else form.chosen_character()
    own = [
        post for post in missed if (post.author_id, post.character) == (request.user.pk, speaker)
    ]
    if any(is_repeated(post.source(), form.cleaned_data["body"]) for post in own):
        raise Stale(
            "Not sent again: what you sent before has arrived, and is above. "
            "Edit it there, or send again to add this as another post."
        )
    if names:
        raise Stale(
            f"Not sent yet: {' and '.join(dict.fromkeys(names))} posted while you were writing. "
            "Read it above, then send again."
        )


@prepared
def _missed(viewer: Viewer, scene: Scene, since: datetime, own_since: datetime) -> QuerySet[Post]:
    others = Q(posted_at__gt=since) & ~Q(author=viewer.user)
    own = Q(author=viewer.user, kind__in=OWN_WORDS)
    posts = Post.objects.visible_to(viewer).in_thread().standing()
    posts = posts.filter(others | own, scene=scene, posted_at__gt=own_since)
    return posts.select_related("author", "character")[:MISSED_READ]
