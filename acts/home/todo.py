"""The home page's list of what a member has to do, over all their Lands."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.paginator import Page
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.http import QueryDict

from acts.care.models import Pause
from acts.games.base import Owed, owed_by
from acts.scenes.listing import SceneLine, latest_first, latest_unread, lines_by_id
from acts.scenes.models import Order, Presence, Scene
from acts.turns.models import Absence
from acts.turns.pace import patience
from acts.turns.waiting import Turn, TurnStatus, own_statuses, turns_in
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
#: A newcomer has a Land's whole lore unread, which would bury the scenes. So this many unread
#: pages are listed, of this many of the newest.
LORE_SHOWN, LORE_READ = 20, 100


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
    in_play = {scene.pk: scene for scene in _in_play(viewer)}
    seated = {pk: scene for pk, scene in in_play.items() if scene.is_played}
    own = own_statuses(viewer, seated.values())
    awaited = [(pk, status) for pk, status in own if status.is_owed]
    owed = [(pk, status) for pk, status in awaited if not status.standing_order]
    owed.sort(key=lambda pair: (pair[1].due_at is None, pair[1].due_at or pair[1].since))
    choices = owed_by(viewer, lands.values())
    queued = [scene for scene in in_play.values() if getattr(scene, "oldest", None)]
    queued.sort(key=lambda scene: scene.oldest)
    busy = {pk for pk, _ in owed} | {scene.pk for scene in queued}
    busy |= {choice.scene.pk for choice in choices}
    orders: Page[Any] = paged(owed, query, ORDERS_SHOWN, "turn")
    resting = paged([pk for pk in in_play if pk not in busy], query, RESTING_SHOWN, "others")
    unread = paged(_unread(viewer), query, UNREAD_SHOWN, "unread")
    with_turns = [*(scene.pk for scene in queued[:QUEUES_SHOWN]), *resting]
    lines = lines_by_id(viewer, [*with_turns, *(pk for pk, _ in orders), *unread])
    for line in lines.values():
        line.scene.land = lands[line.scene.land_id]
    # A scene may have gone from sight since the lists were read.
    shown = turns_in(viewer, [lines[pk].scene for pk in with_turns if pk in lines])
    turns = {turn.scene.pk: turn for turn in shown}
    orders.object_list = [(lines[pk].scene, status) for pk, status in orders if pk in lines]
    resting.object_list = [turns[pk] for pk in resting if pk in turns]
    unread.object_list = [line for pk, line in lines.items() if pk in unread.object_list]
    idle = sorted(set(viewer.player_in) - {seated[pk].land_id for pk, _ in own})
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
        orders=orders,
        choices=choices,
        queues=[
            Queue(turns[scene.pk], scene.queued, scene.oldest)
            for scene in queued[:QUEUES_SHOWN]
            if scene.pk in turns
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
    return Land.objects.joined_by(viewer).only("slug", "name", "game", "turns_per_week")


@prepared
def _in_play(viewer: Viewer) -> QuerySet[Scene, Any]:
    """Those that the viewer plays in or runs. A Creator's have their queue's length and age."""
    own = Character.objects.played_by(viewer).active()
    here = Presence.objects.filter(character__in=own, left_at=None).values("scene")
    played = Q(pk__in=here)
    scenes = Scene.objects.visible_to(viewer).in_play().filter(land__in=viewer.member_of)
    scenes = scenes.filter(played | Q(land__in=viewer.creator_of)).annotate(is_played=played)
    columns = ["pk", "land_id", "is_private", "is_played"]
    if viewer.creator_of:
        queue = Order.objects.run_by(viewer).waiting().filter(scene=OuterRef("pk"))
        length = queue.order_by().values("scene").annotate(length=Count("pk")).values("length")
        oldest = queue.values("sent_at")[:1]
        scenes = scenes.annotate(queued=Subquery(length), oldest=Subquery(oldest))
        columns += ["queued", "oldest"]
    return latest_first(viewer, scenes).values_list(*columns, named=True)


def _unread(viewer: Viewer) -> list[int]:
    """The ids of scenes with something unread, the latest first."""
    found = [row for row in _with_unread(viewer, clock.now() - LATELY_CLOSED) if row[2]]
    lore = sorted(pk for pk, kind, _ in found if kind == Scene.Kind.LORE)
    left_out = set(lore[:-LORE_SHOWN])
    return [pk for pk, _, _ in found if pk not in left_out]


@prepared
def _with_unread(viewer: Viewer, closed_since: datetime) -> QuerySet[Scene, tuple[int, str, Any]]:
    def with_news(scenes: QuerySet[Scene]) -> QuerySet[Scene, Any]:
        return scenes.annotate(news=latest_unread(viewer)).values_list("pk", "kind", "news")

    visible = Scene.objects.visible_to(viewer)
    threads = visible.filter(
        Q(closed_at=None) | Q(closed_at__gt=closed_since),
        land__in=viewer.member_of,
        kind__in=[Scene.Kind.STORY, Scene.Kind.TALK],
    )
    # The sum has SQLite read back from the newest page, and not sort every Land's lore.
    lore = visible.alias(its_land=F("land") + 0).filter(its_land__in=viewer.member_of)
    newest = lore.filter(kind=Scene.Kind.LORE).order_by("-pk")[:LORE_READ]
    pages = Scene.objects.filter(pk__in=newest)
    return with_news(threads).union(with_news(pages), all=True).order_by("-news", "-pk")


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
