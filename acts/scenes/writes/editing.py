"""Writes that edit a post, and seal earlier versions that leaked a secret."""

import re
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.notices import events
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes.orders import measure
from acts.scenes.writes.posting import add_post, lock, parse_body, store_version
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.viewer import Viewer

#: What Creators write for the Land, and so may mend for one another.
NARRATION = (Post.Kind.RESULT, Post.Kind.LORE, Post.Kind.SUMMARY)


def may_edit(viewer: Viewer, post: Post) -> bool:
    land_id = post.scene.land_id
    if viewer.owner is None or land_id not in viewer.roles or post.withdrawn_at:
        return False
    if post.kind in NARRATION:
        return land_id in viewer.creator_of
    return post.author_id == viewer.owner.pk and not post.hidden_at


@transaction.atomic
def edit_post(
    *, actor: User, post: Post, body: str, version: int | None = None, seal_history: bool = False
) -> Post:
    """Store a new version. `version` is the one that the editor started from."""
    viewer = require_member(actor, post.scene.land)
    lock(post.scene)
    post.refresh_from_db(fields=["version", "withdrawn_at", "hidden_at"])
    if not may_edit(viewer, post):
        raise PermissionDenied("That post is not yours to edit.")
    is_changed = body != post.source()
    if is_changed and version not in (None, post.version):
        raise ValidationError(
            "This post was edited while you wrote. Compare the two, then save again.", code="stale"
        )
    passages = parse_body(viewer, post.scene, body)
    if is_changed:
        _replace_text(viewer, post, body, passages)
    if seal_history:
        post.passages.filter(is_current=False).update(is_sealed=True)
    is_resent = post.kind == Post.Kind.ORDER and _requeue(post, passages)
    if is_changed or is_resent:
        events.post_edited(post, resent=is_resent)
    return post


@transaction.atomic
def pin_summary(*, actor: User, scene: Scene, body: str, version: int | None = None) -> Post:
    """Write or rewrite the scene's "story so far"."""
    viewer = require_creator(actor, scene.land)
    lock(scene)
    if pinned := scene.posts.filter(kind=Post.Kind.SUMMARY).first():
        return edit_post(actor=actor, post=pinned, body=body, version=version)
    return add_post(viewer, scene, Post.Kind.SUMMARY, body, parse_body(viewer, scene, body))


def _replace_text(viewer: Viewer, post: Post, body: str, passages: Sequence[prose.Passage]) -> None:
    post.passages.filter(version__in=_versions_that_leak(post, passages)).update(is_sealed=True)
    post.passages.update(is_current=False)
    post.version += 1
    post.is_open = any(passage.audience is None for passage in passages)
    post.save(update_fields=["version", "is_open"])
    store_version(viewer, post, body, passages, clock.now())


def _requeue(post: Post, passages: Sequence[prose.Passage]) -> bool:
    order = Order.objects.get(post=post)
    is_resent = order.status == Order.Status.RETURNED
    if is_resent:
        order.status, order.sent_at = Order.Status.WAITING, clock.now()
    measure(order, passages)
    order.save()
    post.order = order
    return is_resent


def _versions_that_leak(post: Post, passages: Sequence[prose.Passage]) -> set[int]:
    """Earlier versions that showed someone a word which the new one keeps secret from them."""
    if all(passage.audience is None for passage in passages):
        return set()
    worded = [(passage.audience, _words(passage)) for passage in passages]
    everything = {word for _, words in worded for word in words}
    kept_from: dict[int | None, set[str]] = {}

    def secret_from(reader: int | None) -> set[str]:
        if reader not in kept_from:
            shown = (words for named, words in worded if named is None or reader in named)
            kept_from[reader] = everything.difference(*shown)
        return kept_from[reader]

    leaking = set()
    for old in post.passages.filter(is_sealed=False).prefetch_related("audience"):
        readers = [one.pk for one in old.audience.all()] if old.is_private else [None]
        had = _words_in(old.text, old.source)
        if any(had & secret_from(reader) for reader in readers):
            leaking.add(old.version)
    return leaking


def _words(passage: prose.Passage) -> set[str]:
    return _words_in(passage.text, passage.source)


def _words_in(*texts: str) -> set[str]:
    # The source counts too, for the sake of links and pictures.
    return set(re.findall(r"\w+", " ".join(texts).casefold()))
