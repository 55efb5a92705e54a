"""The one queue over all of a Creator's Lands."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from acts.desk.models import Act, Handling
from acts.desk.models.act import UNTOLD
from acts.scenes.models import Order, Passage, Scene
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

PAGE = 20
EXCERPT = 200
SCENES_SHOWN = 40


@dataclass(frozen=True)
class Waiting:
    order: Order
    excerpt: str
    is_handled: bool
    waiting_on: str | None


def queue_page(viewer: Viewer, after: str = "") -> tuple[list[Waiting], bool]:
    """The oldest orders that came after the one named, and whether more follow."""
    last = None
    if after.isalnum():
        last = Order.objects.run_by(viewer).filter(post__public_id=after).first()
    ids = _oldest(viewer, last.sent_at if last else None, last)
    page = _in_full(viewer, ids[:PAGE])
    rows = [Waiting(order, order.excerpt, order.is_handled, order.waiting_on) for order in page]
    return rows, len(ids) > PAGE


def count_waiting(viewer: Viewer, scene: Scene | None = None) -> int:
    return sum(_counts(viewer, scene))


def next_elsewhere(viewer: Viewer, scene: Scene) -> Order | None:
    """The oldest order in any other scene."""
    return next(iter(_elsewhere(viewer, scene)), None)


@prepared
def scenes_in_play(viewer: Viewer) -> QuerySet[Scene, Any]:
    scenes = (
        Scene.objects.run_by(viewer).in_play().order_by("land__name", "land", "-opened_at", "-pk")
    )
    untold = Exists(Act.objects.filter(UNTOLD, scene=OuterRef("pk")))
    shown = scenes.values("public_id", "title", "land__name", "land__slug", has_untold=untold)
    return shown[:SCENES_SHOWN]


@prepared
def _oldest(viewer: Viewer, sent_at: datetime | None, last: Order | None) -> QuerySet[Order, int]:
    orders = Order.objects.run_by(viewer).waiting()
    if last:
        orders = orders.filter(Q(sent_at__gt=sent_at) | Q(sent_at=sent_at, pk__gt=last.pk))
    return orders.values_list("pk", flat=True)[: PAGE + 1]


@prepared
def _in_full(viewer: Viewer, ids: list[int]) -> QuerySet[Any]:
    opening = Passage.objects.filter(post=OuterRef("pk"), is_current=True).addressed_to(viewer)
    judged = Handling.objects.filter(order=OuterRef("pk"), judged_version=OuterRef("post__version"))
    unsettled = Act.objects.filter(order=OuterRef("pk")).exclude(waiting_on="")
    face = [
        f"post__character__{name}"
        for name in ("public_id", "name", "voice", "is_known", "portrait")
    ]
    return (
        Order.objects.filter(pk__in=ids)
        .select_related("post__character", "scene__land")
        .only(
            "sent_at",
            "has_ooc",
            "post__public_id",
            *face,
            "scene__public_id",
            "scene__title",
            "scene__land__name",
        )
        .annotate(
            excerpt=Subquery(opening.values(start=Left("text", EXCERPT))[:1]),
            is_handled=Exists(judged),
            waiting_on=Subquery(unsettled.values("waiting_on")[:1]),
        )
        .order_by("sent_at", "pk")
    )


@prepared
def _counts(viewer: Viewer, scene: Scene | None) -> QuerySet[Any, int]:
    orders = Order.objects.run_by(viewer).waiting().order_by()
    orders = orders.filter(scene=scene) if scene else orders
    return orders.values("status").annotate(count=Count("pk")).values_list("count", flat=True)


@prepared
def _elsewhere(viewer: Viewer, scene: Scene) -> QuerySet[Order]:
    return Order.objects.run_by(viewer).waiting().exclude(scene=scene).select_related("scene")[:1]
