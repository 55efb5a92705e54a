"""The state of the desk for one request: its scene, its queue and the chosen order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404, HttpResponseRedirect, QueryDict
from django.urls import reverse

from acts.desk.models import Act, Change
from acts.desk.models.act import UNTOLD
from acts.desk.models.change import version_of_changes
from acts.desk.queued import QueuedOrder, queued_in
from acts.desk.said import Said, in_sequence, said_in
from acts.desk.writes import rolls_so_far
from acts.difficulty.models import SceneModifier
from acts.difficulty.scene_modifiers import standing_in
from acts.games.base import Game, game_of
from acts.scenes.access import scene_to_run
from acts.scenes.models import Order, Scene
from acts.scenes.reading import Entry, entries
from acts.turns.waiting import turn_in
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.http import Request
from kh_site.web.versions import version_of

#: In place of an order's id, for an Act that answers none.
NO_ORDER = "none"


@dataclass
class ToTell:
    act: Act
    is_ticked: bool


@dataclass
class Seat:
    viewer: Viewer
    scene: Scene
    #: The request's query or form. `order` picks an order; without it the next one comes up,
    #: unless `write` asks for the place to write.
    params: QueryDict

    @property
    def game(self) -> Game:
        return game_of(self.scene.land)

    @cached_property
    def queued_orders(self) -> list[QueuedOrder]:
        return queued_in(self.viewer, self.scene)

    @cached_property
    def said(self) -> list[Said]:
        return said_in(self.viewer, self.scene, self.queued_orders)

    @property
    def in_sequence(self) -> list[QueuedOrder | Said]:
        return in_sequence(self.queued_orders, self.said)

    @property
    def said_before(self) -> list[Said]:
        """What was said between the order in hand and the one before it."""
        found: list[Said] = []
        for one in self.in_sequence:
            if isinstance(one, QueuedOrder) and one.order == self.order:
                return found
            found = [*found, one] if isinstance(one, Said) else []
        return []

    @property
    def oldest(self) -> datetime | None:
        return self.queued_orders[0].order.sent_at if self.queued_orders else None

    @cached_property
    def queued(self) -> QueuedOrder | None:
        """The order in hand. One that was asked for by name may have stopped waiting."""
        wanted = self.params.get("order")
        if not wanted:
            return None if self.params.get("write") else self.next_to_judge
        return None if wanted == NO_ORDER else self.queued_called(wanted)

    @property
    def next_to_judge(self) -> QueuedOrder | None:
        fresh = (queued for queued in self.queued_orders if not queued.is_handled)
        edited = (queued for queued in self.queued_orders if queued.is_edited)
        return next(fresh, None) or next(edited, None)

    def queued_called(self, public_id: str) -> QueuedOrder:
        # A write needs only its own order, so the queue is not fetched for it.
        at_hand = self.queued_orders if "queued_orders" in vars(self) else []
        found = [queued for queued in at_hand if queued.id == public_id]
        if not found and public_id.isalnum():
            found = queued_in(self.viewer, self.scene, public_id)
        if not found:
            raise Http404
        return found[0]

    @property
    def order(self) -> Order | None:
        return self.queued.order if self.queued else None

    @property
    def character(self) -> Character | None:
        return self.order.post.character if self.order else None

    @cached_property
    def entry(self) -> Entry | None:
        """The words of the order in hand."""
        return next(iter(entries(self.viewer, [self.order.post])), None) if self.order else None

    @cached_property
    def cast(self) -> list[Character]:
        return _cast(self.scene)

    @cached_property
    def standing_orders(self) -> dict[int, str]:
        """Of those who owe an order and are away, by Character's id."""
        awaited = turn_in(self.viewer, self.scene).awaited
        return {one.character.pk: one.standing_order for one in awaited if one.standing_order}

    @cached_property
    def scene_modifiers(self) -> list[SceneModifier]:
        return standing_in(self.scene)

    @cached_property
    def changes(self) -> list[Change]:
        """What this Creator's next result does to sheets and scenes."""
        assert self.viewer.user is not None
        return _changes(self.viewer.user, self.scene)

    @property
    def changes_version(self) -> str:
        return version_of_changes(self.changes)

    @cached_property
    def open_acts(self) -> list[Act]:
        """What the next result has to tell: waiting orders' Acts, and every other untold one."""
        queued_orders = [*self.queued_orders, *filter(None, [self.queued])]
        orders = {queued.order.pk: queued.order for queued in queued_orders}
        found = _open_acts_for(self.game)(self.scene, list(orders))
        for act in found:
            if act.order_id in orders:
                act.order = orders[act.order_id]
        for queued in queued_orders:
            queued.acts = [act for act in found if act.order_id == queued.order.pk]
        return found

    @property
    def acts(self) -> list[Act]:
        """The Acts of the order in hand or, with none in hand, the open Acts with no order."""
        order_id = self.order.pk if self.order else None
        return [act for act in self.open_acts if act.order_id == order_id]

    def acts_of(self, queued: QueuedOrder) -> list[Act]:
        """For any order of the scene, even one too far back in the queue to be shown."""
        if queued.id in [one.id for one in (*self.queued_orders, self.queued) if one]:
            return [act for act in self.open_acts if act.order_id == queued.order.pk]
        return list(queued.order.acts.all())

    @property
    def earlier_rolls(self) -> list[Act]:
        """Untold Acts of the Character in hand, for orders of theirs that left the queue."""
        if not (self.queued and self.queued.is_waiting):
            return []
        own = (act for act in self.open_acts if act.character == self.character)
        return [act for act in own if act.is_untold and act.order not in (None, self.order)]

    @cached_property
    def to_tell(self) -> list[ToTell]:
        """The settled Acts that no order under Answers would tell."""
        queued = {one.order.pk for one in self.queued_orders}
        with_orders = {act.group for act in self.open_acts if act.group and act.order_id in queued}
        return [
            ToTell(act, self._is_ticked(act))
            for act in self.open_acts
            if act.is_untold
            and not act.waiting_on
            and (act.order_id or act.group not in with_orders)
        ]

    def _is_ticked(self, act: Act) -> bool:
        if self.viewer.user is None or act.rolled_by_id != self.viewer.user.pk:
            return False
        if act.is_ticked is not None:
            return act.is_ticked
        return act.order is None or act.order.status == Order.Status.ANSWERED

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
        return rolls_so_far(self.scene, None)

    @property
    def stamp(self) -> str:
        """Changes whenever anything around the middle column does."""
        orders = [
            (s.id, s.order.post.version, s.judged_version, s.is_ticked) for s in self.queued_orders
        ]
        waiting = {queued.order.pk for queued in self.queued_orders}
        acts = [(a.pk, a.version) for a in self.open_acts if a.is_untold or a.order_id in waiting]
        modifiers = [one.version for one in self.scene_modifiers]
        said = [(one.post.pk, one.post.version) for one in self.said]
        return version_of(orders, acts, modifiers, self.changes_version, said)


def seat_at(request: Request, scene_id: str) -> Seat:
    """The seat that a request speaks of. Anyone but a Creator of the scene gets a 404."""
    scene = scene_to_run(request.viewer, scene_id)
    if not scene.is_story:
        raise Http404
    return Seat(request.viewer, scene, request.POST if request.method == "POST" else request.GET)


def desk_url(scene: Scene, **params: str | None) -> str:
    query = {name: value for name, value in params.items() if value}
    return reverse("desk_scene", args=[scene.public_id], query=query)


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


@prepared
def _cast(scene: Scene) -> QuerySet[Character]:
    return Character.objects.active().filter(presences__scene=scene, presences__left_at=None)


@prepared
def _changes(creator: User, scene: Scene) -> QuerySet[Change]:
    return Change.objects.staged_by(creator, scene)


@cache
def _open_acts_for(game: Game) -> Callable[[Scene, list[int]], list[Act]]:
    @prepared
    def open_acts(scene: Scene, orders: list[int]) -> QuerySet[Act]:
        acts = Act.objects.filter(Q(order__in=orders) | UNTOLD, scene=scene)
        acts = acts.annotate(is_untold=ExpressionWrapper(UNTOLD, BooleanField()))  # type: ignore[no-redef]
        return acts.to_show(game).select_related("order__post")

    return open_acts
