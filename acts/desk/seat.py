"""What a Creator has before them: a scene, its waiting orders, and the one in hand."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpResponseRedirect, QueryDict
from django.urls import reverse

from acts.desk.models import Act, Handling
from acts.games.base import Game, game_of
from acts.scenes.access import scene_to_run
from acts.scenes.models import Order, Post, Scene
from acts.scenes.reading import Entry, entries
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request

#: In place of an order's id, for an Act that answers none.
NO_ORDER = "none"
#: A scene's desk shows its oldest orders. The rest come up as these are answered.
ORDERS_SHOWN = 24


@dataclass
class Slip:
    """An order, and how far the Creators have got with it."""

    order: Order
    judged_version: int | None
    is_ticked: bool
    is_ooc_answered: bool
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
        return ("Rolled" if self.acts else "No Act") if self.is_handled else ""

    @property
    def stamp(self) -> str:
        """Changes when the order is edited, rolled for, or stops waiting."""
        return f"{self.order.post.version}-{len(self.acts)}-{self.order.status}"

    @property
    def waiting_on(self) -> str:
        return next((act.waiting_on for act in self.acts if act.waiting_on), "")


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
        return self._slips(self.scene.orders.waiting(), ORDERS_SHOWN)

    @property
    def oldest(self) -> datetime | None:
        return self.slips[0].order.sent_at if self.slips else None

    @cached_property
    def slip(self) -> Slip | None:
        """The order in hand. One that was asked for by name may have stopped waiting."""
        wanted = self.params.get("order")
        if not wanted:
            fresh = (slip for slip in self.slips if not slip.is_handled)
            edited = (slip for slip in self.slips if slip.is_edited)
            return next(fresh, None) or next(edited, None)
        return None if wanted == NO_ORDER else self.slip_called(wanted)

    def slip_called(self, public_id: str) -> Slip:
        found = [slip for slip in self.slips if slip.id == public_id]
        if not found and public_id.isalnum():
            found = self._slips(self.scene.orders.filter(post__public_id=public_id), 1)
        if not found:
            raise Http404
        return found[0]

    @property
    def order(self) -> Order | None:
        return self.slip.order if self.slip else None

    @property
    def character(self) -> Character | None:
        return self.order.post.character if self.order else None

    @cached_property
    def entry(self) -> Entry | None:
        """The words of the order in hand."""
        return next(iter(entries(self.viewer, [self.order.post])), None) if self.order else None

    @cached_property
    def cast(self) -> list[Character]:
        return list(self.scene.cast().select_related("species"))

    @cached_property
    def open_acts(self) -> list[Act]:
        """What the next result has to tell: waiting orders' Acts, and others since the last."""
        results = self.scene.posts.standing().filter(kind=Post.Kind.RESULT)
        last = results.order_by("-posted_at").values("posted_at")[:1]
        slips = {slip.order.pk: slip for slip in [*self.slips, self.slip] if slip}
        is_untold = Q(rolled_at__gt=Subquery(last)) | ~Q(waiting_on="")
        acts = self.scene.acts.filter(Q(order__in=slips) | Q(order=None) & is_untold)
        found = list(acts.to_show(self.game))
        for act in found:
            if act.order_id:
                act.order = slips[act.order_id].order
                slips[act.order_id].acts.append(act)
        return found

    @property
    def acts(self) -> list[Act]:
        """The Acts of the order in hand or, with none in hand, the open Acts with no order."""
        order_id = self.order.pk if self.order else None
        return [act for act in self.open_acts if act.order_id == order_id]

    def acts_of(self, slip: Slip) -> list[Act]:
        return [act for act in self.open_acts if act.order_id == slip.order.pk]

    def with_partners(self, acts: Iterable[Act]) -> list[list[Act]]:
        """These Acts, each with those that were rolled together with it."""
        groups: dict[str, list[Act]] = {act.group or act.public_id: [] for act in acts}
        for act in self.open_acts:
            groups.get(act.group or act.public_id, []).append(act)
        return list(groups.values())

    @cached_property
    def rolls_seen(self) -> int:
        """For `check_not_rolled`."""
        return len(self.acts) if self.order else self.rolls_with_no_order

    @cached_property
    def rolls_with_no_order(self) -> int:
        return self.scene.acts.filter(order=None).count()

    @property
    def stamp(self) -> str:
        """Changes whenever the queue or the open Acts do."""
        orders = [(s.id, s.order.post.version, s.judged_version, s.is_ticked) for s in self.slips]
        waiting = {None, *(slip.order.pk for slip in self.slips)}
        acts = [(act.pk, act.version) for act in self.open_acts if act.order_id in waiting]
        return hashlib.sha256(repr((orders, acts)).encode()).hexdigest()[:16]

    def _slips(self, orders: QuerySet[Order], limit: int) -> list[Slip]:
        anyones = Handling.objects.filter(order=OuterRef("pk"))
        judged = anyones.values("order").annotate(latest=Max("judged_version")).values("latest")
        answered = anyones.filter(ooc_answered_version=OuterRef("post__version"))
        found = orders.select_related("post__character__species").annotate(
            judged=Subquery(judged),
            ticked=Subquery(anyones.filter(creator=self.viewer.user).values("is_ticked")),
            answered=Subquery(answered.values("pk")[:1]),
        )
        slips = []
        for order in found[:limit]:
            order.post.scene = self.scene
            slips.append(Slip(order, order.judged, bool(order.ticked), bool(order.answered)))
        return slips


def seat_at(request: Request, scene_id: str) -> Seat:
    """The seat that a request speaks of. Anyone but a Creator of the scene gets a 404."""
    scene = scene_to_run(request.viewer, scene_id)
    if not scene.is_story:
        raise Http404
    return Seat(request.viewer, scene, request.POST if request.method == "POST" else request.GET)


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
