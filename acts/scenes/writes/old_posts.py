"""Stores posts that were written elsewhere, a batch at a time and under their own dates.

Nobody is told of them. Parse first, so that the scene's lock is held for the storing alone.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from acts.links.index import index_links
from acts.scenes.models import Order, Post, ReadMark, Revision, Scene
from acts.scenes.models.read_mark import START, Span
from acts.scenes.writes.orders import measure
from acts.scenes.writes.passages import (
    create_passages,
    passage_rows,
    store_passages,
    store_references,
)
from acts.scenes.writes.posting import TICK, lock
from acts.search.index import index_passages
from kh_site import prose
from kh_site.ids import create_all
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

#: A batch ends at either of these, so that others never wait long for the lock.
BATCH_POSTS = 100
BATCH_CHARACTERS = 100_000
#: Holds a million posts of one time.
_ROOM = timedelta(seconds=1)


class OldVersion(NamedTuple):
    source: str
    passages: Sequence[prose.Passage]
    #: Left out, these two are the post's own.
    written_by_id: int | None = None
    written_at: datetime | None = None
    is_sealed: bool = False


class OldPost(NamedTuple):
    #: Not yet saved. Its `scene`, `version` and `is_open` are filled in.
    post: Post
    #: Oldest first.
    versions: Sequence[OldVersion]
    #: Not yet saved, and for an order alone. Left out, the order counts as answered.
    order: Order | None = None


@transaction.atomic
def store_old_posts(
    writer: Viewer, scene: Scene, batch: Sequence[OldPost], pictures: Mapping[str, Picture]
) -> None:
    """The caller has checked the `writer`, among whose names links are looked for.

    Of the pictures shown, those in `pictures` come within their readers' reach.
    """
    if not batch:
        return
    lock(scene)
    posts = [old.post for old in batch]
    for post, versions, _ in batch:
        post.scene, post.version = scene, len(versions)
        post.is_open = any(passage.audience is None for passage in versions[-1].passages)
    _take_free_moments(scene, posts)
    create_all(Post, posts)
    _store_versions(writer, batch, pictures)
    Order.objects.bulk_create(_order_of(old) for old in batch if old.post.kind == Post.Kind.ORDER)


def rewrite_old_post(
    writer: Viewer, post: Post, source: str, passages: Sequence[prose.Passage]
) -> None:
    """Give its words other readers, which is no edit of them. The scene must be locked."""
    current = post.passages.filter(is_current=True)
    pictures = {one.public_id: one for one in Picture.objects.filter(passages__in=current)}
    current.delete()
    post.revisions.filter(version=post.version).update(source=source)
    post.is_open = any(passage.audience is None for passage in passages)
    post.save(update_fields=["is_open"])
    rows = store_passages(post, post.version, passages, pictures)
    index_passages(rows)
    index_links(writer, post, rows, passages)


@transaction.atomic
def mark_read_by_all(scene: Scene, until: datetime) -> None:
    """Its posts up to then count as read, for those who join the Land later too."""
    lock(scene)
    scene.refresh_from_db(fields=["read_by_all_to"])
    span = Span(scene.read_by_all_to or START, until)
    if span.after < span.until:
        scene.read_by_all_to = until
        scene.save(update_fields=["read_by_all_to"])
        for user_id in scene.read_marks.order_by("pk").values_list("user", flat=True):
            ReadMark.objects.change(user_id, scene.pk, lambda unread: unread.without(span))


def _take_free_moments(scene: Scene, posts: Sequence[Post]) -> None:
    """A time is unique in its scene, so one that is taken moves on by a microsecond."""
    stored = scene.posts.values_list("posted_at", flat=True)
    taken: set[datetime] = set()
    clashes = set(stored.filter(posted_at__in=[post.posted_at for post in posts]))
    if clashes or len({post.posted_at for post in posts}) < len(posts):
        moments = [post.posted_at for post in posts]
        taken.update(stored.filter(posted_at__range=(min(moments), max(moments) + _ROOM)))
    for post in posts:
        while post.posted_at in taken:
            post.posted_at += TICK
        taken.add(post.posted_at)


def _store_versions(
    writer: Viewer, batch: Sequence[OldPost], pictures: Mapping[str, Picture]
) -> None:
    versions = [
        (post, number, one, passage_rows(post, number, one.passages, is_sealed=one.is_sealed))
        for post, its_versions, _ in batch
        for number, one in enumerate(its_versions, 1)
    ]
    Revision.objects.bulk_create(
        Revision(
            post=post,
            version=number,
            source=one.source,
            written_by_id=one.written_by_id or post.author_id,
            written_at=one.written_at or post.posted_at,
        )
        for post, number, one, _ in versions
    )
    rows = [row for *_, its_rows in versions for row in its_rows]
    create_passages(rows)
    store_references(rows, [each for _, _, one, _ in versions for each in one.passages], pictures)
    index_passages(row for row in rows if row.is_current)
    for post, number, one, its_rows in versions:
        if number == post.version:
            index_links(writer, post, its_rows, one.passages)


def _order_of(old: OldPost) -> Order:
    order = old.order or Order(status=Order.Status.ANSWERED, sent_at=old.post.posted_at)
    order.post, order.scene = old.post, old.post.scene
    measure(order, old.versions[-1].passages)
    return order
