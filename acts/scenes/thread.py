"""A scene in pages. The cursor is a time, taken after the audience filter."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from acts.scenes.models import Post, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.reading import Entry, entries
from kh_site.lands.viewer import Viewer

PAGE_SIZE = 25

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_cursor(moment: datetime) -> str:
    return str((moment - _EPOCH) // _MICROSECOND)


def from_cursor(cursor: str | None) -> datetime | None:
    if cursor and len(cursor) <= 17 and cursor.isascii() and cursor.isdigit():
        return _EPOCH + int(cursor) * _MICROSECOND
    return None


@dataclass(frozen=True)
class Page:
    posts: list[Post]
    entries: list[Entry]
    has_earlier: bool
    has_later: bool

    @property
    def first_cursor(self) -> str:
        return to_cursor(self.posts[0].posted_at) if self.posts else "0"

    @property
    def last_cursor(self) -> str:
        return to_cursor(self.posts[-1].posted_at) if self.posts else "0"


def posts_of(viewer: Viewer, scene: Scene) -> PostQuerySet:
    return scene.posts.visible_to(viewer).in_thread().select_related("author", "character")


def page_after(
    viewer: Viewer, posts: PostQuerySet, moment: datetime | None = None, *, story_only: bool = False
) -> Page:
    """The page that follows `moment`, or the first."""
    later = posts.filter(posted_at__gt=moment) if moment else posts
    found = list(later.order_by("posted_at")[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE]
    has_earlier = moment is not None and posts.filter(posted_at__lte=moment).exists()
    return Page(shown, entries(viewer, shown, story_only=story_only), has_earlier, found != shown)


def page_before(
    viewer: Viewer, posts: PostQuerySet, moment: datetime | None = None, *, story_only: bool = False
) -> Page:
    """The page that ends before `moment`, or the last."""
    earlier = posts.filter(posted_at__lt=moment) if moment else posts
    found = list(earlier.order_by("-posted_at")[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE][::-1]
    has_later = moment is not None and posts.filter(posted_at__gte=moment).exists()
    has_earlier = len(found) > PAGE_SIZE
    return Page(shown, entries(viewer, shown, story_only=story_only), has_earlier, has_later)


def thread_context(viewer: Viewer, scene: Scene) -> dict[str, object]:
    """What `_posts.html` needs to show this reader the end of a scene."""
    return {"viewer": viewer, "entries": page_before(viewer, posts_of(viewer, scene)).entries}


def address_of(viewer: Viewer, post: Post) -> str:
    """The page on which to read a post: the last if it is there, or one that starts with it."""
    path = post.scene.get_absolute_url()
    if post.kind in (Post.Kind.SUMMARY, Post.Kind.LORE):
        return path
    later = posts_of(viewer, post.scene).filter(posted_at__gt=post.posted_at)
    if later[PAGE_SIZE - 1 :].exists():
        return f"{path}?after={to_cursor(post.posted_at - _MICROSECOND)}#post-{post.public_id}"
    return f"{path}?page=last#post-{post.public_id}"
