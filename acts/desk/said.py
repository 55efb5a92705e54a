"""The Says of a turn, which the desk shows among its orders."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils.text import Truncator

from acts.desk.queued import QueuedOrder
from acts.scenes.models import Post, Scene
from acts.scenes.models.read_mark import END, START
from acts.scenes.reading import Entry, entries
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

#: The latest so many. A longer talk is read in the scene.
SAYS_SHOWN = 30


@dataclass(frozen=True)
class Said:
    entry: Entry

    @property
    def post(self) -> Post:
        return self.entry.post

    @property
    def opening(self) -> str:
        """With the label of each secret, so that none is taken for open speech."""
        parts = (
            f"{'' if one.private_to is None else f'[{one.label}] '}{prose.to_text(one.html)}"
            for one in self.entry.passages
        )
        return Truncator(" ".join(" ".join(parts).split())).chars(70)


def said_in(viewer: Viewer, scene: Scene, orders: Iterable[QueuedOrder]) -> list[Said]:
    """Since the last narrated result, or since an earlier order that still waits."""
    oldest = min((one.order.post.posted_at for one in orders), default=END)
    narrated = next(iter(_last_narrated(scene)), START)
    posts = _says(viewer, scene, min(oldest, narrated))[::-1]
    for post in posts:
        post.scene = scene
    return [Said(entry) for entry in entries(viewer, posts)] if posts else []


def in_sequence(orders: Iterable[QueuedOrder], said: Iterable[Said]) -> list[QueuedOrder | Said]:
    return sorted([*orders, *said], key=moment_of)


def moment_of(one: QueuedOrder | Said) -> datetime:
    return one.post.posted_at if isinstance(one, Said) else one.order.sent_at


@prepared
def _last_narrated(scene: Scene) -> QuerySet[Post, datetime]:
    results = Post.objects.filter(scene=scene, kind=Post.Kind.RESULT, character=None).standing()
    return results.order_by("-posted_at").values_list("posted_at", flat=True)[:1]


@prepared
def _says(viewer: Viewer, scene: Scene, since: datetime) -> QuerySet[Post]:
    says = Post.objects.visible_to(viewer).filter(scene=scene, kind=Post.Kind.SAY).standing()
    return says.filter(posted_at__gt=since).for_entries().order_by("-posted_at")[:SAYS_SHOWN]
