"""A scene in pages. The cursor is a time, taken after the audience filter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice

from django.db.models import Q, QuerySet

from acts.scenes.models import Post, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.reading import Entry, Version, VisiblePassage, entries, newest_first
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

PAGE_SIZE = 25
HISTORY_PAGE_SIZE = 10
#: The HTML that one page's posts may come to. A post that is larger has a page to itself.
PAGE_CHARACTERS = 400_000

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_cursor(moment: datetime) -> str:
    return str((moment - _EPOCH) // _MICROSECOND)


def from_cursor(cursor: str | None) -> datetime | None:
    if cursor and len(cursor) <= 17 and cursor.isascii() and cursor.isdigit():
        return _EPOCH + int(cursor) * _MICROSECOND
    return None


#: A post's time and public id. Among several scenes, a time alone may fit more than one post.
Place = tuple[datetime, str]


def write_place(place: Place) -> str:
    return f"{to_cursor(place[0])}-{place[1]}"


def read_place(written: str) -> Place | None:
    """A time alone stands before every post of that time."""
    found = re.fullmatch(r"([0-9]+)(?:-([0-9a-z]+))?", written)
    return (moment, found[2] or "") if found and (moment := from_cursor(found[1])) else None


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
    def first_place(self) -> str:
        return write_place((self.posts[0].posted_at, self.posts[0].public_id))

    @property
    def last_cursor(self) -> str:
        return to_cursor(self.posts[-1].posted_at) if self.posts else "0"


@dataclass(frozen=True)
class Thread:
    viewer: Viewer
    scene: Scene
    story_only: bool = False

    def after(self, moment: datetime | None = None) -> Page:
        """The page that follows `moment`, or the first."""
        has_earlier = moment is not None and self.holds(before=moment + _MICROSECOND)
        return replace(self.since(moment), has_earlier=has_earlier)

    def since(self, moment: datetime | None) -> Page:
        """`after`, for a reader who already has whatever is earlier."""
        found = self._posts(after=moment)
        posts, shown = _fitting(self.viewer, found, self.story_only)
        return Page(posts, shown, False, len(found) > len(posts))

    def before(self, moment: datetime | None = None) -> Page:
        """The page that ends before `moment`, or the last."""
        found = self._posts(before=moment, backwards=True)
        has_later = moment is not None and self.holds(after=moment - _MICROSECOND)
        posts, shown = _fitting(self.viewer, found, self.story_only)
        return Page(posts[::-1], shown[::-1], len(found) > len(posts), has_later)

    def holds(self, after: datetime | None = None, before: datetime | None = None) -> bool:
        return bool(_any_post(self.viewer, self.scene, self.story_only, after, before))

    def _posts(
        self, after: datetime | None = None, before: datetime | None = None, backwards: bool = False
    ) -> list[Post]:
        found = _page_of_posts(self.viewer, self.scene, self.story_only, after, before, backwards)
        for post in found:
            post.scene = self.scene
        return found


def posts_of(viewer: Viewer, scene: Scene) -> PostQuerySet:
    return scene.posts.visible_to(viewer).in_thread().select_related("author", "character")


@prepared
def summary_of(viewer: Viewer, scene: Scene) -> QuerySet[Post]:
    return Post.objects.visible_to(viewer).filter(scene=scene, kind=Post.Kind.SUMMARY)


def page_before(viewer: Viewer, posts: PostQuerySet, place: Place | None = None) -> Page:
    """`Thread.before` for posts of several scenes, which have come through `visible_to`."""
    if place:
        at, public_id = place
        posts = posts.filter(Q(posted_at__lt=at) | Q(public_id__lt=public_id), posted_at__lte=at)
    found = list(posts.order_by("-posted_at", "-public_id")[: PAGE_SIZE + 1])
    kept, shown = _fitting(viewer, found)
    return Page(kept[::-1], shown[::-1], len(found) > len(kept), place is not None)


def page_of_history(viewer: Viewer, post: Post, skipped: int) -> list[Version]:
    """Newest first. `skipped` counts only versions that this reader sees, so it betrays none."""
    found = list(islice(newest_first(viewer, post), skipped, skipped + HISTORY_PAGE_SIZE))
    return found[: _how_many_fit(version.passages for version in found)]


def address_of(viewer: Viewer, post: Post) -> str:
    """The page on which to read a post: the last if it is there, or one that starts with it."""
    path = post.scene.get_absolute_url()
    if post.kind in (Post.Kind.SUMMARY, Post.Kind.LORE):
        return path
    later = posts_of(viewer, post.scene).filter(posted_at__gt=post.posted_at)
    count = later[:PAGE_SIZE].count()
    if count == PAGE_SIZE or (count and post not in Thread(viewer, post.scene).before().posts):
        return f"{path}?after={to_cursor(post.posted_at - _MICROSECOND)}#post-{post.public_id}"
    return f"{path}?page=last#post-{post.public_id}"


def _fitting(
    viewer: Viewer, found: list[Post], story_only: bool = False
) -> tuple[list[Post], list[Entry]]:
    """The first of `found` that make a page, and their entries."""
    posts = found[:PAGE_SIZE]
    shown = entries(viewer, posts, story_only=story_only)
    count = _how_many_fit(entry.passages for entry in shown)
    if count < len(shown):
        posts = posts[: posts.index(shown[count].post)]
    return posts, shown[:count]


def _how_many_fit(texts: Iterable[list[VisiblePassage]]) -> int:
    """By what this reader sees, so that the end of a page says nothing of a hidden passage."""
    totals = accumulate(sum(len(passage.shown) for passage in text) for text in texts)
    return max(1, sum(total <= PAGE_CHARACTERS for total in totals))


def _between(
    viewer: Viewer, scene: Scene, story_only: bool, after: datetime | None, before: datetime | None
) -> PostQuerySet:
    posts = Post.objects.visible_to(viewer).in_thread().filter(scene=scene)
    posts = posts.standing().exclude(kind=Post.Kind.TALK) if story_only else posts
    posts = posts.filter(posted_at__gt=after) if after else posts
    return posts.filter(posted_at__lt=before) if before else posts


@prepared
def _any_post(
    viewer: Viewer, scene: Scene, story_only: bool, after: datetime | None, before: datetime | None
) -> QuerySet[Post, int]:
    return _between(viewer, scene, story_only, after, before).values_list("pk", flat=True)[:1]


@prepared
def _page_of_posts(
    viewer: Viewer,
    scene: Scene,
    story_only: bool,
    after: datetime | None,
    before: datetime | None,
    backwards: bool,
) -> PostQuerySet:
    posts = _between(viewer, scene, story_only, after, before).for_entries()
    return posts.order_by("-posted_at" if backwards else "posted_at")[: PAGE_SIZE + 1]
