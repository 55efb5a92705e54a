"""The one queue over all of a Creator's Lands."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Left

from acts.desk.models import Act, Handling
from acts.scenes.models import Order, Passage, Scene
from kh_site.lands.viewer import Viewer

PAGE = 25
EXCERPT = 200


@dataclass(frozen=True)
class Waiting:
    order: Order
    excerpt: str
    is_handled: bool
    waiting_on: str | None


def queue_page(viewer: Viewer, after: str = "") -> tuple[list[Waiting], bool]:
    """The oldest orders that came after the one named, and whether more follow."""
    own = Order.objects.run_by(viewer)
    orders = own.waiting()
    if after.isalnum() and (last := own.filter(post__public_id=after).first()):
        orders = orders.filter(
            Q(sent_at__gt=last.sent_at) | Q(sent_at=last.sent_at, pk__gt=last.pk)
        )
    ids = list(orders.values_list("pk", flat=True)[: PAGE + 1])
    opening = Passage.objects.filter(post=OuterRef("pk"), is_current=True).addressed_to(viewer)
    unsettled = Act.objects.filter(order=OuterRef("pk")).exclude(waiting_on="")
    page = (
        own.filter(pk__in=ids[:PAGE])
        .select_related("post__character", "scene__land")
        .defer("scene__land__description", "scene__land__description_html")
        .annotate(
            excerpt=Subquery(opening.values(start=Left("text", EXCERPT))[:1]),
            is_handled=Exists(
                Handling.objects.filter(order=OuterRef("pk"), judged_version__isnull=False)
            ),
            waiting_on=Subquery(unsettled.values("waiting_on")[:1]),
        )
        .order_by("sent_at", "pk")
    )
    rows = [Waiting(order, order.excerpt, order.is_handled, order.waiting_on) for order in page]
    return rows, len(ids) > PAGE


def next_elsewhere(viewer: Viewer, scene: Scene) -> Order | None:
    """The oldest order in any other scene."""
    others = Order.objects.run_by(viewer).waiting().exclude(scene=scene)
    return others.select_related("scene").first()
