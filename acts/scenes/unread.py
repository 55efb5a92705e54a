"""How far each reader has read."""

from datetime import datetime, timedelta

from acts.notices import events
from acts.scenes.models import Post, ReadMark, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.thread import posts_of
from kh_site.lands.viewer import Viewer


def mark_read(viewer: Viewer, scene: Scene, *, since: datetime | None, until: datetime) -> None:
    """Move the mark on from `since`. Reading a page again writes nothing."""
    if viewer.owner is None or (since and since >= until):
        return
    if since is None:
        mark = ReadMark(user=viewer.owner, scene=scene, read_to=until)
        ReadMark.objects.bulk_create([mark], ignore_conflicts=True)
    else:
        behind = ReadMark.objects.filter(user=viewer.owner, scene=scene, read_to__lt=until)
        behind.update(read_to=until)
    events.scene_read(viewer.owner, scene, until)


def mark_answered(viewer: Viewer, result: Post) -> None:
    """Its writer has read the orders that they answered, so the mark moves on to anything else."""
    scene = result.scene
    marks = scene.read_marks.filter(user=viewer.owner)
    since = marks.values_list("read_to", flat=True).first()
    missed = _unread(viewer, scene, since).exclude(order__result__author=viewer.owner).first()
    until = missed.posted_at - timedelta(microseconds=1) if missed else result.posted_at
    mark_read(viewer, scene, since=since, until=until)


def is_unread(viewer: Viewer, post: Post, mark: datetime | None) -> bool:
    is_others = viewer.owner is not None and post.author_id != viewer.owner.pk
    is_standing = not (post.withdrawn_at or post.hidden_at)
    return is_others and is_standing and (mark is None or post.posted_at > mark)


def first_unread(viewer: Viewer, scene: Scene, mark: datetime | None) -> Post | None:
    return _unread(viewer, scene, mark).first()


def _unread(viewer: Viewer, scene: Scene, mark: datetime | None) -> PostQuerySet:
    posts = posts_of(viewer, scene).standing()
    if viewer.owner:
        posts = posts.exclude(author=viewer.owner)
    if mark:
        posts = posts.filter(posted_at__gt=mark)
    return posts.order_by("posted_at")
