"""The home page's list of what a member has to do, over all their Lands."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.paginator import Page
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import QueryDict

from acts.care.models import Pause
from acts.games.base import Owed, owed_by
from acts.scenes.listing import SceneLine, has_unread, latest_first, lines_by_id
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
from kh_site.web.paging import paged

#: A scene's last result often closes it, and is still news.
LATELY_CLOSED = timedelta(days=30)
ORDERS_SHOWN, QUEUES_SHOWN, UNREAD_SHOWN, RESTING_SHOWN, LANDS_SHOWN = 20, 8, 20, 10, 20
#: A newcomer has a Land's whole lore unread, which would bury the scenes.
LORE_SHOWN = 20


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
    land_page: "Page[Land]"
    #: The viewer's Characters that owe an order, the most pressing first.
    orders: "Page[tuple[Scene, TurnStatus]]"
    choices: list[Owed]
    #: Those that have waited longest. The desk has them all.
    queues: list[Queue]
    queue_count: int
    concepts: list[Concept]
    #: The viewer's own Concepts that are with the Creators.
    applications: list[Concept]
    #: The viewer's Characters in Lands where they are in no scene.
    sceneless: list[Character]
    #: Where the viewer is a Player with neither a Character nor a Concept.
    uncast: list[Land]
    pauses: list[Scene]
    unread: "Page[SceneLine]"
    #: The viewer's other scenes in play, where the move is someone else's.
    resting: "Page[Turn]"
    absence: Absence | None
    #: The viewer's Characters whose standing order takes the place of one that is owed.
    standing_in: list[str]


def todo(viewer: Viewer, query: QueryDict | None = None) -> Todo:
    """`query` chooses the page of each list. Only what is on those pages is read whole."""
    assert viewer.user is not None
    query = query or QueryDict()
    lands = {land.pk: land for land in _lands(viewer)}
    in_play = _in_play(viewer)
    for scene in in_play:
        scene.land = lands[scene.land_id]
    seated = [scene for scene in in_play if vars(scene)["is_played"]]
    own = [
        (turn.scene, status)
        for turn in turns_in(viewer, seated, [viewer.user.pk])
        for status in turn.statuses
    ]
    awaited = [(scene, status) for scene, status in own if status.is_owed]
    orders = [(scene, status) for scene, status in awaited if not status.standing_order]
    orders.sort(key=lambda pair: (pair[1].due_at is None, pair[1].due_at or pair[1].since))
    choices = owed_by(viewer, lands.values())
    queued = [scene for scene in in_play if vars(scene).get("oldest")]
    queued.sort(key=lambda scene: vars(scene)["oldest"])
    busy = {scene.pk for scene, _ in orders} | {scene.pk for scene in queued}
    busy |= {choice.scene.pk for choice in choices}
    others = [scene for scene in in_play if scene.pk not in busy]
    resting = paged(others, query, RESTING_SHOWN, "others")
    turns = {turn.scene: turn for turn in turns_in(viewer, [*queued[:QUEUES_SHOWN], *resting])}
    resting.object_list = [turns[scene] for scene in resting]
    unread = paged(_unread(viewer, clock.now() - LATELY_CLOSED), query, UNREAD_SHOWN, "unread")
    unread.object_list = list(lines_by_id(viewer, list(unread)).values())
    for line in unread:
        line.scene.land = lands[line.scene.land_id]
    idle = sorted(set(viewer.player_in) - {scene.land_id for scene, _ in own})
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
        land_page=paged(list(lands.values()), query, LANDS_SHOWN, "your-lands"),
        orders=paged(orders, query, ORDERS_SHOWN, "turn"),
        choices=choices,
        queues=[
            Queue(turns[scene], vars(scene)["queued"], vars(scene)["oldest"])
            for scene in queued[:QUEUES_SHOWN]
        ],
        queue_count=len(queued),
        concepts=[concept for concept in concepts if concept not in applications],
        applications=applications,
        sceneless=sceneless,
        uncast=[land for pk, land in lands.items() if pk in idle and pk not in begun],
        pauses=list({pause.scene: None for pause in _pauses(viewer)}),
        unread=unread,
        resting=resting,
        absence=next(iter(_absence(viewer, clock.now())), None),
        standing_in=sorted({one.character.name for _, one in awaited if one.standing_order}),
    )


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
def _in_play(viewer: Viewer) -> QuerySet[Scene]:
    """Those that the viewer plays in or runs. A Creator's have their queue's length and age."""
    own = Character.objects.played_by(viewer).active()
    here = Presence.objects.filter(character__in=own, left_at=None).values("scene")
    played = Q(pk__in=here)
    scenes = Scene.objects.visible_to(viewer).in_play().filter(land__in=viewer.member_of)
    scenes = scenes.filter(played | Q(land__in=viewer.creator_of)).annotate(is_played=played)
    if viewer.creator_of:
        queue = Order.objects.run_by(viewer).waiting().filter(scene=OuterRef("pk"))
        length = queue.order_by().values("scene").annotate(length=Count("pk")).values("length")
        oldest = queue.values("sent_at")[:1]
        scenes = scenes.annotate(queued=Subquery(length), oldest=Subquery(oldest))
    return latest_first(viewer, scenes)


@prepared
def _unread(viewer: Viewer, closed_since: datetime) -> QuerySet[Scene, int]:
    current = Q(closed_at=None) | Q(closed_at__gt=closed_since)
    scenes = Scene.objects.visible_to(viewer).filter(current, land__in=viewer.member_of)
    is_unread, is_lore = has_unread(viewer), Q(kind=Scene.Kind.LORE)
    lore = scenes.filter(is_lore, is_unread).order_by("-pk").values("pk")[:LORE_SHOWN]
    listed = scenes.filter(~is_lore & is_unread | Q(pk__in=lore))
    return latest_first(viewer, listed).values_list("pk", flat=True)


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
