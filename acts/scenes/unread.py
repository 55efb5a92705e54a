"""Marks posts read and unread. A post is read once it has been shown, never because another was."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet

from acts.notices import events
from acts.scenes.models import Post, ReadMark, Scene
from acts.scenes.models.read_mark import END, START, Span, Unread
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.write_lock import without_waiting


def mark_shown(viewer: Viewer, scene: Scene, posts: Sequence[Post], unread: Unread) -> Unread:
    """`posts` are a whole page, and `unread` is from before it. Reading again writes nothing."""
    if not (viewer.owner and posts):
        return unread
    page = Span.of(posts[0].posted_at, posts[-1].posted_at)
    if unread.without(page) == unread:
        return unread
    left = _without_empty_gaps(viewer, scene, unread, [page])
    owner = viewer.owner

    def write() -> None:
        # The usual case, reading on from the mark, is one statement.
        mark = ReadMark.objects.filter(user=owner, scene=scene, read_to=unread.read_to)
        is_usual = left.gaps == unread.gaps and unread.read_to != START
        if is_usual and mark.update(read_to=left.read_to):
            events.posts_read(owner, scene, page)
        else:
            _mark(viewer, scene, [page])

    without_waiting(write)
    return left


def mark_read(viewer: Viewer, scene: Scene, *, since: datetime | None, until: datetime) -> None:
    """Every post later than `since`, or from the first, up to and including `until`."""
    if since is None or since < until:
        _mark(viewer, scene, [Span(since or START, until)])


def mark_answered(viewer: Viewer, result: Post) -> None:
    """Its writer has read the orders that it answers, at the desk, and nothing else."""
    moments = [*result.answers.values_list("post__posted_at", flat=True), result.posted_at]
    _mark(viewer, result.scene, [Span.of(moment) for moment in moments])


def mark_unread(viewer: Viewer, post: Post, *, and_later: bool = False) -> None:
    span = Span.of(post.posted_at, END if and_later else None)
    if viewer.owner:
        ReadMark.objects.change(viewer.owner.pk, post.scene_id, lambda unread: unread.plus(span))


def may_be_unread(viewer: Viewer, post: Post) -> bool:
    is_others = viewer.owner is not None and post.author_id != viewer.owner.pk
    is_standing = not (post.withdrawn_at or post.hidden_at)
    return is_others and is_standing and post.kind != Post.Kind.SUMMARY


def first_unread(viewer: Viewer, scene: Scene, unread: Unread) -> Post | None:
    for span in unread.spans:
        for pk in _first_in(viewer, scene, *span):
            return scene.posts.get(pk=pk)
    return None


def _mark(viewer: Viewer, scene: Scene, read: Sequence[Span]) -> None:
    if viewer.owner is None:
        return
    ReadMark.objects.change(
        viewer.owner.pk, scene.pk, lambda unread: _without_empty_gaps(viewer, scene, unread, read)
    )
    for span in read:
        events.posts_read(viewer.owner, scene, span)


def _without_empty_gaps(
    viewer: Viewer, scene: Scene, unread: Unread, read: Sequence[Span]
) -> Unread:
    """What is left after `read`, less any new gap that holds nothing for this reader."""
    left = unread.without(*read)
    new = [gap for gap in left.gaps if gap not in unread.gaps]
    return left.without(*(gap for gap in new if not _first_in(viewer, scene, *gap)))


@prepared
def _first_in(
    viewer: Viewer, scene: Scene, after: datetime, until: datetime
) -> QuerySet[Post, int]:
    posts = Post.objects.visible_to(viewer).in_thread().standing()
    posts = posts.filter(scene=scene, posted_at__gt=after, posted_at__lte=until)
    posts = posts.exclude(author=viewer.owner) if viewer.owner else posts
    return posts.order_by("posted_at").values_list("pk", flat=True)[:1]
