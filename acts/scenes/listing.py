"""Scenes in a list, each with the last post and the unread count that are true for one reader."""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import IntegerField, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from acts.scenes.models import Post, ReadMark, Scene
from acts.scenes.models.scene import SceneQuerySet
from kh_site.lands.viewer import Viewer

#: Counting stops here, so that a long scene costs no more than a short one.
MOST_UNREAD = 100

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class SceneLine:
    scene: Scene
    last_post: Post | None
    unread: int

    @property
    def unread_label(self) -> str:
        return f"{MOST_UNREAD - 1}+ new" if self.unread >= MOST_UNREAD else f"{self.unread} new"


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def overview(viewer: Viewer, scenes: SceneQuerySet) -> list[SceneLine]:
    """`scenes` have come through `visible_to`. The most lately written in is first."""
    posts = Post.objects.visible_to(viewer).in_thread().standing().filter(scene=OuterRef("pk"))
    scenes = scenes.annotate(last_id=Subquery(posts.order_by("-posted_at").values("pk")[:1]))
    if viewer.owner:
        marks = ReadMark.objects.filter(user=viewer.owner, scene=OuterRef(OuterRef("pk")))
        since = Coalesce(Subquery(marks.values("read_to")), Value(_LONG_AGO))
        unread = posts.filter(posted_at__gt=since).exclude(author=viewer.owner)
        scenes = scenes.annotate(unread=_Count(unread.values("pk")[:MOST_UNREAD]))
    found = [(s, vars(s)["last_id"], vars(s).get("unread", 0)) for s in scenes]
    last = Post.objects.select_related("author", "character").in_bulk([row[1] for row in found])
    lines = [SceneLine(scene, last.get(pk), unread) for scene, pk, unread in found]
    return sorted(
        lines,
        key=lambda line: line.last_post.posted_at if line.last_post else line.scene.opened_at,
        reverse=True,
    )
