"""The deadline of a scene's present turn, as its Creators see and change it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, Q

from acts.scenes.models import Order, Post, Scene
from acts.turns.models import Deadline
from acts.turns.waiting import turn_in
from kh_site.lands.viewer import Viewer
from kh_site.web.versions import version_of


@dataclass(frozen=True)
class TurnDeadline:
    #: The last result that began a turn for all, if there is one.
    opening: Post | None
    #: That one, and the private results and NPCs' lines since. Any of them may hold a deadline.
    results: list[Post]
    due_at: datetime | None

    @property
    def versions(self) -> dict[str, str]:
        return {
            "turn": self.opening.public_id if self.opening else "",
            "deadline": version_of(self.due_at and self.due_at.astimezone(UTC).isoformat()),
        }


def deadline_in(viewer: Viewer, scene: Scene) -> TurnDeadline:
    """`viewer` runs the scene. The rule for what begins a turn is that of `waiting.sql`."""
    results = scene.posts.standing().filter(kind=Post.Kind.RESULT).order_by("-posted_at")
    answers = Order.objects.filter(result=OuterRef("pk"), post__is_open=True, post__hidden_at=None)
    opening = results.filter(Q(character=None) | Exists(answers), is_open=True).first()
    holders = {one.deadline_id for one in turn_in(viewer, scene).statuses if one.deadline_id}
    if opening:
        results = results.filter(Q(posted_at__gte=opening.posted_at) | Q(pk__in=holders))
    deadlines = Deadline.objects.filter(result__in=holders or results)
    first = deadlines.order_by("due_at" if holders else "-result__posted_at").first()
    return TurnDeadline(opening, list(results), first.due_at if first else None)
