"""What a Creator has before them: a scene, its waiting orders, and the one in hand."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Max, OuterRef, Q, Subquery
from django.http import HttpResponseRedirect, QueryDict
from django.urls import reverse

from acts.desk.models import Act, Handling
from acts.games.base import Game, game_of
from acts.scenes.access import scene_to_run
from acts.scenes.models import Order, Post, Scene
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request

#: In place of an order's id, for an Act that answers none.
NO_ORDER = "none"
#: A scene's desk shows its oldest orders. The rest come up as these are answered.
ORDERS_SHOWN = 30


@dataclass
class Slip:
    """A waiting order, and how far the Creators have got with it."""

    order: Order
    judged_version: int | None
    is_ticked: bool
    acts: list[Act] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.order.post.public_id

    @property
    def is_handled(self) -> bool:
        return self.judged_version is not None

    @property
    def is_edited(self) -> bool:
        return self.is_handled and self.judged_version != self.order.post.version


@dataclass
class Seat:
    viewer: Viewer
    scene: Scene
    #: The request's query or form. `order` picks an order; without it the next one comes up.
    params: QueryDict

    @property
    def game(self) -> Game:
        return game_of(self.scene.land)

    @cached_property
    def slips(self) -> list[Slip]:
        handlings = Handling.objects.filter(order=OuterRef("pk"))
        judged = handlings.values("order").annotate(latest=Max("judged_version")).values("latest")
        ticked = handlings.filter(creator=self.viewer.user).values("is_ticked")
        waiting = (
            self.scene.orders.waiting()
            .select_related("post__character")
            .annotate(judged=Subquery(judged), ticked=Subquery(ticked))
        )
        orders = list(waiting[:ORDERS_SHOWN])
        wanted = self.params.get("order", NO_ORDER)
        is_beyond = len(orders) == ORDERS_SHOWN and wanted.isalnum() and wanted != NO_ORDER
        if is_beyond and all(order.post.public_id != wanted for order in orders):
            orders += waiting.filter(post__public_id=wanted)
        for order in orders:
            order.post.scene = self.scene
        return [Slip(order, order.judged, bool(order.ticked)) for order in orders]

    @cached_property
    def slip(self) -> Slip | None:
        if wanted := self.params.get("order"):
            return next((slip for slip in self.slips if slip.id == wanted), None)
        return next((slip for slip in self.slips if not slip.is_handled), None)

    @property
    def order(self) -> Order | None:
        return self.slip.order if self.slip else None

    @property
    def character(self) -> Character | None:
        return self.order.post.character if self.order else None

    @cached_property
    def open_acts(self) -> list[Act]:
        """What the next result has to tell: waiting orders' Acts, and others since the last."""
        results = self.scene.posts.standing().filter(kind=Post.Kind.RESULT)
        last = results.order_by("-posted_at").values("posted_at")[:1]
        slips = {slip.order.pk: slip for slip in self.slips}
        acts = self.scene.acts.filter(
            Q(order__in=slips)
            | Q(order=None) & (Q(rolled_at__gt=Subquery(last)) | ~Q(waiting_on=""))
        )
        found = list(acts.to_show(self.game))
        for act in found:
            if act.order_id:
                slips[act.order_id].acts.append(act)
        return found

    @property
    def acts(self) -> list[Act]:
        """The Acts of the order in hand or, with none in hand, the open Acts with no order."""
        order_id = self.order.pk if self.order else None
        return [act for act in self.open_acts if act.order_id == order_id]

    @cached_property
    def rolls_seen(self) -> int:
        """For `check_not_rolled`."""
        return len(self.acts) if self.order else self.scene.acts.filter(order=None).count()


def seat_at(request: Request, scene_id: str) -> Seat:
    """The seat that a request speaks of. Anyone but a Creator of the scene gets a 404."""
    params = request.POST if request.method == "POST" else request.GET
    return Seat(request.viewer, scene_to_run(request.viewer, scene_id), params)


def desk_url(scene: Scene, **params: str | None) -> str:
    query = urlencode({name: value for name, value in params.items() if value})
    return reverse("desk_scene", args=[scene.public_id]) + (f"?{query}" if query else "")


def back_to_desk(
    scene: Scene, *, stay_on: Order | None = None, rolled: Act | None = None
) -> HttpResponseRedirect:
    """After a write: the next order comes up, under what was just rolled."""
    return HttpResponseRedirect(
        desk_url(
            scene,
            order=stay_on.post.public_id if stay_on else None,
            rolled=rolled.public_id if rolled else None,
        )
    )
