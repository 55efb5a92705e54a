"""What one member owes, over all their Lands, in a fixed number of queries."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q

from acts.care.models import Pause
from acts.games.base import Owed, owed_by
from acts.scenes.listing import SceneLine, overview
from acts.scenes.models import Order, Scene
from acts.turns.models import Absence
from acts.turns.pace import patience
from acts.turns.waiting import Hand, Turn, turns_in
from kh_site import clock
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

#: A scene's last result often closes it, and is still news.
LATELY_CLOSED = timedelta(days=30)


@dataclass(frozen=True)
class Queue:
    turn: Turn
    count: int
    oldest: datetime

    @property
    def is_ageing(self) -> bool:
        return clock.now() - self.oldest > patience(self.turn.scene.land)


@dataclass(frozen=True)
class Owing:
    lands: list[Land]
    #: The viewer's Characters that owe an order, the most pressing first.
    orders: list[tuple[Scene, Hand]]
    choices: list[Owed]
    queues: list[Queue]
    pauses: list[Scene]
    unread: list[SceneLine]
    #: The viewer's other scenes in play, where the move is someone else's.
    resting: list[Turn]
    absence: Absence | None


def owing(viewer: Viewer) -> Owing:
    assert viewer.user is not None
    lands = Land.objects.joined_by(viewer).in_bulk()
    current = Q(closed_at=None) | Q(closed_at__gt=clock.now() - LATELY_CLOSED)
    lines = overview(viewer, Scene.objects.visible_to(viewer).filter(current, land__in=lands))
    for line in lines:
        line.scene.land = lands[line.scene.land_id]
    in_play = [line.scene for line in lines if line.scene.is_story and not line.scene.closed_at]
    turns = {turn.scene.pk: turn for turn in turns_in(viewer, in_play)}
    own = [
        (turn.scene, hand)
        for turn in turns.values()
        for hand in turn.hands
        if hand.character.player_id == viewer.user.pk
    ]
    orders = [(scene, hand) for scene, hand in own if not hand.is_in]
    orders.sort(key=lambda pair: (pair[1].due_at is None, pair[1].due_at or pair[1].since))
    queues = _queues(viewer, turns)
    busy = {scene for scene, _ in orders} | {queue.turn.scene for queue in queues}
    played = {scene for scene, _ in own}
    return Owing(
        lands=list(lands.values()),
        orders=orders,
        choices=owed_by(viewer, lands.values()),
        queues=queues,
        pauses=_pauses(viewer),
        unread=[line for line in lines if line.unread],
        resting=[
            turn
            for turn in turns.values()
            if turn.scene not in busy and (turn.scene in played or viewer.runs(turn.scene.land))
        ],
        absence=viewer.user.absences.current().first(),
    )


def _queues(viewer: Viewer, turns: dict[int, Turn]) -> list[Queue]:
    if not viewer.creator_of:
        return []
    waiting = Order.objects.run_by(viewer).waiting().filter(scene__in=turns)
    counted = waiting.order_by().values_list("scene").annotate(Count("pk"), Min("sent_at"))
    queues = [Queue(turns[scene], count, oldest) for scene, count, oldest in counted]
    return sorted(queues, key=lambda queue: queue.oldest)


def _pauses(viewer: Viewer) -> list[Scene]:
    if not viewer.creator_of:
        return []
    pauses = Pause.objects.visible_to(viewer).waiting().select_related("scene__land")
    return list({pause.scene: None for pause in pauses})
