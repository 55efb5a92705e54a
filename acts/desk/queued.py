"""Waiting orders, with how far the Creators have got with each."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Subquery
from django.utils.safestring import SafeString

from acts.desk.models import Act, Handling
from acts.scenes.models import Order, Scene
from characters.sheets.templatetags.faces import face
from kh_site.lands.models import Membership
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.templatetags.web import age

#: A scene's desk shows the oldest few orders that are not ticked. The rest come up in their turn.
ORDERS_SHOWN = 12


class Label(NamedTuple):
    """What the side columns show of an order, in plain values, for `fragment`."""

    id: str
    name: str
    face: SafeString
    age: str
    state: str
    is_done: bool
    is_ticked: bool
    has_ooc: bool
    is_ooc_answered: bool
    version: int
    judged_version: int | None


@dataclass
class QueuedOrder:
    """An order, and how far the Creators have got with it."""

    order: Order
    judged_version: int | None
    is_ticked: bool
    is_ooc_answered: bool
    #: Which of its Character's orders on the desk it is, counting from the oldest.
    number: int = 1
    acts: list[Act] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.order.post.public_id

    @property
    def is_waiting(self) -> bool:
        return self.order.status == Order.Status.WAITING

    @property
    def is_handled(self) -> bool:
        return self.judged_version is not None

    @property
    def is_edited(self) -> bool:
        return self.is_handled and self.judged_version != self.order.post.version

    @property
    def is_done(self) -> bool:
        return self.is_handled and not self.is_edited and not self.waiting_on

    @property
    def state(self) -> str:
        if self.is_edited:
            return "Edited since"
        if self.waiting_on:
            return f"Waits for {self.waiting_on}"
        if len(self.acts) > 1:
            return f"{len(self.acts)} Acts"
        if self.is_handled:
            return "Rolled" if self.acts else "No Act"
        return "No Player" if getattr(self.order, "is_player_gone", False) else ""

    @cached_property
    def label(self) -> Label:
        post = self.order.post
        assert post.character is not None
        return Label(
            id=post.public_id,
            name=post.character.name + (f" ({self.number})" if self.number > 1 else ""),
            face=face(post.character, "small"),
            age=age(self.order.sent_at),
            state=self.state,
            is_done=self.is_done,
            is_ticked=self.is_ticked,
            has_ooc=self.order.has_ooc,
            is_ooc_answered=self.is_ooc_answered,
            version=post.version,
            judged_version=self.judged_version,
        )

    @property
    def stamp(self) -> str:
        """Changes when the order is edited, rolled for, or stops waiting."""
        return f"{self.order.post.version}-{len(self.acts)}-{self.order.status}"

    @property
    def waiting_on(self) -> str:
        return next((act.waiting_on for act in self.acts if act.waiting_on), "")


def queued_in(viewer: Viewer, scene: Scene, public_id: str | None = None) -> list[QueuedOrder]:
    """The oldest waiting orders or, given an id, that one whatever has become of it."""
    queued_orders, sent = [], Counter[int]()
    for order in _orders(viewer, scene, public_id):
        order.scene = order.post.scene = scene
        sent[order.post.character_id] += 1
        number = sent[order.post.character_id]
        queued_orders.append(
            QueuedOrder(order, order.judged, order.ticked, order.is_ooc_answered, number)
        )
    return queued_orders


@prepared
def _orders(viewer: Viewer, scene: Scene, public_id: str | None) -> QuerySet[Any]:
    orders = Order.objects.run_by(viewer).filter(scene=scene)
    anyones = Handling.objects.filter(order=OuterRef("pk"))
    is_ticked = Exists(anyones.filter(creator=viewer.user, is_ticked=True))
    if public_id is not None:
        orders = orders.filter(post__public_id=public_id)
    else:
        oldest = orders.waiting().filter(~is_ticked).values("pk")[:ORDERS_SHOWN]
        orders = orders.waiting().filter(Q(pk__in=oldest) | is_ticked)
    judged = anyones.values("order").annotate(latest=Max("judged_version")).values("latest")
    player = Membership.objects.filter(
        land=OuterRef("scene__land"), user=OuterRef("post__character__player"), user__is_active=True
    )
    return orders.select_related("post__character").annotate(
        is_player_gone=~Exists(player),
        judged=Subquery(judged),
        ticked=is_ticked,
        is_ooc_answered=Exists(anyones.filter(ooc_answered_version=OuterRef("post__version"))),
    )
