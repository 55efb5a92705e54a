"""Writes that edit a post, and seal earlier versions that leaked a secret."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction

from acts.notices import events
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import inheriting
from acts.scenes.writes.orders import measure, steers
from acts.scenes.writes.posting import (
    add_post,
    check_recipients_are_here,
    lock,
    parse_body,
    recipients_of,
    store_version,
)
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.viewer import Viewer
from kh_site.web.versions import check_version

#: What Creators write for the Land, and so may mend for one another.
NARRATION = (Post.Kind.RESULT, Post.Kind.LORE, Post.Kind.SUMMARY, Post.Kind.ANNOUNCEMENT)


def may_edit(viewer: Viewer, post: Post) -> bool:
    land_id = post.scene.land_id
    if viewer.owner is None or land_id not in viewer.roles or post.withdrawn_at:
        return False
    if post.kind in NARRATION:
        return land_id in viewer.creator_of
    return steers(viewer, post) and not post.hidden_at


@transaction.atomic
def edit_post(
    *, actor: User, post: Post, body: str, version: int | None = None, seal_history: bool = False
) -> Post:
    """Store a new version. `version` is the one that the editor started from."""
    viewer = require_member(actor, post.scene.land)
    lock(post.scene)
    post.refresh_from_db(fields=["version", "withdrawn_at", "hidden_at"])
    if not _may_edit_now(viewer, post):
        raise PermissionDenied("That post is not yours to edit.")
    is_changed = body != inheriting.source_to_edit(viewer, post)
    if is_changed:
        stale = "This post was edited while you wrote. Compare the two, then save again."
        check_version(version, post.version, stale)
    passages, kept = parse_body(viewer, post.scene, body, post), list[prose.Passage]()
    if inheriting.is_inherited(viewer, post):
        inheriting.refuse_new_secrets(post, passages)
        body, kept = inheriting.with_its_secrets(post, body)
    if is_changed:
        _check_new_recipients(post, passages)
        _replace_text(viewer, post, body, passages, kept)
    if seal_history:
        post.passages.filter(is_current=False).update(is_sealed=True)
    is_resent = post.kind == Post.Kind.ORDER and _requeue(post, [*passages, *kept])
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


def _may_edit_now(viewer: Viewer, post: Post) -> bool:
    """Asked afresh for an order, whose Character may have changed hands."""
    if post.kind != Post.Kind.ORDER:
        return may_edit(viewer, post)
    orders = Post.objects.select_related("scene", "character", "order")
    if inheriting.is_inherited(viewer, post):
        orders = orders.visible_to(viewer)
    return any(may_edit(viewer, fresh) for fresh in orders.filter(pk=post.pk))


def _check_new_recipients(post: Post, passages: Sequence[prose.Passage]) -> None:
    """Those that it names already may have left since, which must not stop a mended word."""
    if post.scene.is_private:
        named = post.passages.filter(is_current=True).values_list("audience", flat=True)
        at = None if post.kind == Post.Kind.SUMMARY else post.posted_at
        check_recipients_are_here(post.scene, recipients_of(passages) - set(named), at)


def _replace_text(
    viewer: Viewer,
    post: Post,
    body: str,
    passages: Sequence[prose.Passage],
    kept: Sequence[prose.Passage],
) -> None:
    post.passages.filter(version__in=_versions_that_leak(post, passages)).update(is_sealed=True)
    post.passages.filter(is_current=True).update(is_current=False)
    post.version += 1
    post.is_open = any(passage.audience is None for passage in passages)
    post.save(update_fields=["version", "is_open"])
    store_version(viewer, post, body, passages, clock.now(), kept=kept)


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

    unsealed = post.passages.filter(is_sealed=False)
    audiences = defaultdict(list)
    for pk, named in unsealed.filter(is_private=True).values_list("pk", "audience"):
        audiences[pk].append(named)
    # Versions share most of their sentences, and each is searched once.
    harmless: dict[int | None, set[str]] = defaultdict(set)
    leaking = set()
    rows = unsealed.order_by().values_list("pk", "version", "is_private", "text", "source")
    for pk, version, is_private, text, source in rows.iterator(chunk_size=20):
        sentences = set(f"{text}\n{source}".replace(". ", "\n").split("\n"))
        for reader in filter(None, audiences[pk]) if is_private else [None]:
            new = sentences - harmless[reader]
            if _words_in(*new) & secret_from(reader):
                leaking.add(version)
            else:
                harmless[reader] |= new
    return leaking


def _words(passage: prose.Passage) -> set[str]:
    return _words_in(passage.text, passage.source)


def _words_in(*texts: str) -> set[str]:
    # The source counts too, for the sake of links and pictures.
    return set(re.findall(r"\w+", " ".join(texts).casefold()))
