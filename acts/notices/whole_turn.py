"""The posts that led up to a result, so that its mail answers nothing unseen."""

from typing import NamedTuple

from acts.notices.models import Notice
from acts.scenes.models import Post
from acts.scenes.reading import Entry, entries
from kh_site.lands.viewer import Viewer

#: A mail gives the latest so many, and counts the rest.
TURN_LIMIT = 40


class TurnSoFar(NamedTuple):
    entries: list[Entry]
    left_out: int = 0


def turn_before(viewer: Viewer, notice: Notice) -> TurnSoFar:
    """All that the reader may see since the result before this one that they may see."""
    result = notice.post
    if notice.kind != Notice.Kind.RESULT or result is None:
        return TurnSoFar([])
    posts = Post.objects.visible_to(viewer).in_thread().standing().order_by("-posted_at")
    posts = posts.filter(scene=result.scene_id, posted_at__lt=result.posted_at)
    if last := posts.filter(kind=Post.Kind.RESULT).values_list("posted_at", flat=True).first():
        posts = posts.filter(posted_at__gt=last)
    found = list(posts.for_entries()[:TURN_LIMIT])
    left_out = posts.count() - TURN_LIMIT if len(found) == TURN_LIMIT else 0
    return TurnSoFar(entries(viewer, found[::-1]), left_out)
