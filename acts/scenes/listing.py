"""Scenes in a list, each with the last post and the unread count that are true for one reader."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, Field, IntegerField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from acts.scenes.models import Post, ReadGap, ReadMark, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.models.read_mark import START
from acts.scenes.models.scene import SceneQuerySet
from kh_site.accounts.models import shown_name
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

#: Counting stops here, so that a long scene costs no more than a short one.
MOST_UNREAD = 100


@dataclass(frozen=True)
class LastPost:
    public_id: str
    posted_at: datetime
    byline: str


@dataclass(frozen=True)
class SceneLine:
    scene: Scene
    last_post: LastPost | None
    unread: int

    @property
    def written_at(self) -> datetime:
        return self.last_post.posted_at if self.last_post else self.scene.opened_at

    @property
    def unread_label(self) -> str:
        return f"{MOST_UNREAD - 1}+ new" if self.unread >= MOST_UNREAD else f"{self.unread} new"


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


class _Total(Subquery):
    template = "(SELECT CAST(COALESCE(SUM(held), 0) AS integer) FROM (%(subquery)s) AS summed)"
    output_field = IntegerField()


def latest_first(viewer: Viewer, scenes: SceneQuerySet) -> SceneQuerySet:
    """In the order of `lines_of`."""
    last = Subquery(_latest(viewer).values("posted_at")[:1])
    return scenes.order_by(Coalesce(last, "opened_at").desc(), "-pk")


def latest_unread(viewer: Viewer) -> Coalesce:
    """Of a scene: when its unread posts end, or null if `with_news` would count none."""
    later = _after_mark(viewer).order_by("-posted_at").values("posted_at")
    passed_over = _gaps(viewer).filter(Exists(_in_gap(viewer))).order_by("-until").values("until")
    # It is only sorted on, and reading thousands as times would be slow.
    return Coalesce(Subquery(later[:1]), Subquery(passed_over[:1]), output_field=Field())


def with_news(viewer: Viewer, scenes: SceneQuerySet) -> SceneQuerySet:
    """For `lines_of`. `scenes` have come through `visible_to`."""
    scenes = scenes.annotate(last_id=Subquery(_latest(viewer).values("pk")[:1]))
    if viewer.owner is None:
        return scenes
    # Without an order, PostgreSQL reads the whole table in the hope of an early hundred.
    later = _after_mark(viewer).values("pk").order_by("posted_at")
    # Counted gap by gap, each a range of the index. With an order, it would sort the whole gap.
    in_gap = _in_gap(viewer).values("pk")
    passed_over = _gaps(viewer).annotate(held=_Count(in_gap[:MOST_UNREAD])).values("held")
    return scenes.annotate(unread=_Count(later[:MOST_UNREAD]) + _Total(passed_over))


def lines_by_id(viewer: Viewer, ids: list[int]) -> dict[int, SceneLine]:
    """For the scenes on one page of a list."""
    return {line.scene.pk: line for line in lines_of(_scenes(viewer, ids))}


def lines_of(scenes: Iterable[Scene]) -> list[SceneLine]:
    """The most lately written in is first."""
    found = [(scene, vars(scene)["last_id"], vars(scene).get("unread", 0)) for scene in scenes]
    rows = _posts([pk for _, pk, _ in found if pk])
    last = {
        pk: LastPost(public_id, posted_at, character or narrator or shown_name(*author))
        for pk, public_id, posted_at, character, narrator, *author in rows
    }
    lines = [SceneLine(scene, last.get(pk), unread) for scene, pk, unread in found]
    return sorted(lines, key=lambda line: (line.written_at, line.scene.pk), reverse=True)


def _readable(viewer: Viewer) -> PostQuerySet:
    return Post.objects.visible_to(viewer).in_thread().standing()


def _latest(viewer: Viewer) -> PostQuerySet:
    return _readable(viewer).filter(scene=OuterRef("pk")).order_by("-posted_at")


def _after_mark(viewer: Viewer) -> PostQuerySet:
    marks = ReadMark.objects.filter(user=viewer.owner, scene=OuterRef(OuterRef("pk")))
    since = Coalesce(Subquery(marks.values("read_to")), OuterRef("read_by_all_to"), Value(START))
    others = _readable(viewer).exclude(author=viewer.owner)
    return others.filter(scene=OuterRef("pk"), posted_at__gt=since)


def _gaps(viewer: Viewer) -> QuerySet[ReadGap]:
    return ReadGap.objects.filter(mark__user=viewer.owner, mark__scene=OuterRef("pk"))


def _in_gap(viewer: Viewer) -> PostQuerySet:
    others = _readable(viewer).exclude(author=viewer.owner)
    return others.filter(
        scene=OuterRef("mark__scene"),
        posted_at__gt=OuterRef("after"),
        posted_at__lte=OuterRef("until"),
    )


@prepared
def _scenes(viewer: Viewer, ids: list[int]) -> QuerySet[Scene]:
    return with_news(viewer, Scene.objects.visible_to(viewer).filter(pk__in=ids))


@prepared
def _posts(ids: list[int]) -> QuerySet[Post, Any]:
    """As columns, since a post with its author and Character is a third of a line's cost."""
    names = ("character__name", "narrator", "author__username", "author__guest_name")
    return Post.objects.filter(pk__in=ids).values_list("pk", "public_id", "posted_at", *names)
