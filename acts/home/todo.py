"""The home page's list of what a member has to do, over all their Lands."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from acts.care.models import Pause
from acts.games.base import Owed, owed_by
from acts.scenes.listing import SceneLine, lines_of, with_news
from acts.scenes.models import Order, Presence, Scene
from acts.turns.models import Absence
from acts.turns.pace import patience
from acts.turns.waiting import Turn, TurnStatus, turns_in
from characters.concepts.models import Concept
from characters.sheets.models import Character
from kh_site import clock
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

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
class Todo:
    lands: list[Land]
    #: The viewer's Characters that owe an order, the most pressing first.
    orders: list[tuple[Scene, TurnStatus]]
    choices: list[Owed]
    queues: list[Queue]
    concepts: list[Concept]
    #: The viewer's own Concepts that are with the Creators.
    applications: list[Concept]
    #: The viewer's Characters in Lands where they are in no scene.
    sceneless: list[Character]
    #: Where the viewer is a Player with neither a Character nor a Concept.
    uncast: list[Land]
    pauses: list[Scene]
    unread: list[SceneLine]
    #: The viewer's other scenes in play, where the move is someone else's.
    resting: list[Turn]
    absence: Absence | None
    #: The viewer's Characters whose standing order takes the place of one that is owed.
    standing_in: list[str]


def todo(viewer: Viewer) -> Todo:
    assert viewer.user is not None
    lands = {land.pk: land for land in _lands(viewer)}
    lines = lines_of(_scenes(viewer, clock.now() - LATELY_CLOSED))
    for line in lines:
        line.scene.land = lands[line.scene.land_id]
    in_play = [line.scene for line in lines if line.scene.is_story and not line.scene.closed_at]
    turns = {turn.scene.pk: turn for turn in turns_in(viewer, in_play)}
    own = [
        (turn.scene, status)
        for turn in turns.values()
        for status in turn.statuses
        if status.character.player_id == viewer.user.pk
    ]
    awaited = [(scene, status) for scene, status in own if status.is_owed]
    orders = [(scene, status) for scene, status in awaited if not status.standing_order]
    orders.sort(key=lambda pair: (pair[1].due_at is None, pair[1].due_at or pair[1].since))
    queues = _queues(viewer, turns)
    choices = owed_by(viewer, lands.values())
    busy = {scene for scene, _ in orders} | {queue.turn.scene for queue in queues}
    busy |= {choice.scene for choice in choices}
    played = {scene for scene, _ in own}
    idle = sorted(set(viewer.player_in) - {scene.land_id for scene in played})
    sceneless = _characters(viewer, idle) if idle else []
    concepts = _concepts(viewer)
    applications = [
        concept
        for concept in concepts
        if concept.status == Concept.Status.WAITING and concept.land_id not in viewer.creator_of
    ]
    begun = {one.land_id for one in sceneless} | {one.land_id for one in concepts}
    return Todo(
        lands=list(lands.values()),
        orders=orders,
        choices=choices,
        queues=queues,
        concepts=[concept for concept in concepts if concept not in applications],
        applications=applications,
        sceneless=sceneless,
        uncast=[land for pk, land in lands.items() if pk in idle and pk not in begun],
        pauses=list({pause.scene: None for pause in _pauses(viewer)}),
        unread=[line for line in lines if line.unread],
        resting=[
            turn
            for turn in turns.values()
            if turn.scene not in busy and (turn.scene in played or viewer.runs(turn.scene.land))
        ],
        absence=next(iter(_absence(viewer, clock.now())), None),
        standing_in=sorted({one.character.name for _, one in awaited if one.standing_order}),
    )


def _queues(viewer: Viewer, turns: dict[int, Turn]) -> list[Queue]:
    counted = _waiting_orders(viewer)
    queues = [Queue(turns[pk], count, oldest) for pk, count, oldest in counted if pk in turns]
    return sorted(queues, key=lambda queue: queue.oldest)


@prepared
def _characters(viewer: Viewer, land_ids: list[int]) -> QuerySet[Character]:
    """`is_newly_approved` marks one that came from their Concept and has yet to be in a scene."""
    approved = Concept.objects.filter(character=OuterRef("pk"), applicant=viewer.user)
    stays = Presence.objects.filter(character=OuterRef("pk"))
    own = Character.objects.played_by(viewer).active().filter(land__in=land_ids)
    return own.select_related("land").annotate(is_newly_approved=Exists(approved) & ~Exists(stays))


@prepared
def _lands(viewer: Viewer) -> QuerySet[Land]:
    return Land.objects.joined_by(viewer).defer("description", "description_html")


@prepared
def _scenes(viewer: Viewer, closed_since: datetime) -> QuerySet[Scene]:
    current = Q(closed_at=None) | Q(closed_at__gt=closed_since)
    return with_news(
        viewer, Scene.objects.visible_to(viewer).filter(current, land__in=viewer.member_of)
    )


@prepared
def _waiting_orders(viewer: Viewer) -> QuerySet[Order, Any]:
    waiting = Order.objects.run_by(viewer).waiting().order_by()
    return waiting.values_list("scene").annotate(Count("pk"), Min("sent_at"))


@prepared
def _concepts(viewer: Viewer) -> QuerySet[Concept]:
    """Those that wait for the viewer, and their own that wait for others."""
    wanted = Q(pk__in=Concept.objects.awaiting(viewer).values("pk")) | Q(applicant=viewer.user)
    found = Concept.objects.visible_to(viewer).undecided().filter(wanted)
    return found.for_lists().order_by("waiting_since", "pk")


@prepared
def _pauses(viewer: Viewer) -> QuerySet[Pause]:
    return Pause.objects.visible_to(viewer).waiting().select_related("scene__land")


@prepared
def _absence(viewer: Viewer, now: datetime) -> QuerySet[Absence]:
    own = Absence.objects.own(viewer).filter(starts_at__lte=now, ends_at__gt=now)
    return own.select_related("land").order_by("-ends_at", "pk")
