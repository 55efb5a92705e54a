"""How far each reader has read."""

from datetime import datetime

from acts.notices import events
from acts.scenes.models import Post, ReadMark, Scene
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


def is_unread(viewer: Viewer, post: Post, mark: datetime | None) -> bool:
    is_others = viewer.owner is not None and post.author_id != viewer.owner.pk
    is_standing = not (post.withdrawn_at or post.hidden_at)
    return is_others and is_standing and (mark is None or post.posted_at > mark)


def first_unread(viewer: Viewer, scene: Scene, mark: datetime | None) -> Post | None:
    posts = posts_of(viewer, scene).standing()
    if viewer.owner:
        posts = posts.exclude(author=viewer.owner)
    if mark:
        posts = posts.filter(posted_at__gt=mark)
    return posts.order_by("posted_at").first()
