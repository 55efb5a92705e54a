"""How a Land is going, for its Creators."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import median

from django.core.paginator import Page
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import QueryDict

from acts.scenes.models import Order, Post, Presence, Scene
from acts.turns.charts import Chart, bar_chart
from acts.turns.models import Absence
from acts.turns.pace import quiet_after
from acts.turns.waiting import Turn, turns_in
from characters.sheets.models import Character
from kh_site import clock
from kh_site.lands.models import Land, Membership
from kh_site.lands.viewer import Role, Viewer
from kh_site.web.paging import paged

WEEKS = 8
SCENES_SHOWN, PLAYERS_SHOWN = 10, 30
WEEK, HOUR = timedelta(weeks=1), timedelta(hours=1)


@dataclass(frozen=True)
class PlayerPulse:
    name: str
    characters: list[Character]
    chart: Chart
    #: Over the weeks that they have been a member.
    per_week: float
    away_to: date | None
    #: Since when they have owed an order, if that is too long.
    quiet_since: datetime | None
    has_no_scene: bool


@dataclass(frozen=True)
class QuietScene:
    turn: Turn
    since: datetime
    has_orders_waiting: bool


@dataclass(frozen=True)
class Pulse:
    #: Those who have gone longest without sending an order are on the first page.
    players: "Page[PlayerPulse]"
    quiet_scenes: "Page[QuietScene]"
    answer_chart: Chart
    #: The median, in hours, or None if no order has been answered.
    answer_hours: float | None
    turn_hours: float

    @property
    def worrying(self) -> list[PlayerPulse]:
        return [one for one in self.players if one.quiet_since or one.has_no_scene]


def pulse_of(viewer: Viewer, land: Land, query: QueryDict | None = None) -> Pulse:
    """Weeks are counted back from now, so that the last bar is as whole as the others."""
    start, query = clock.now() - WEEKS * WEEK, query or QueryDict()
    orders = Order.objects.run_by(viewer).filter(scene__land=land)
    waits: list[list[float]] = [[] for _ in range(WEEKS)]
    answered = orders.filter(result__posted_at__gt=start)
    for sent_at, answered_at in answered.values_list("sent_at", "result__posted_at"):
        waits[_week(answered_at, start)].append((answered_at - sent_at) / HOUR)
    medians = [median(week) if week else None for week in waits]
    every_wait = [wait for week in waits for wait in week]
    turn_hours = WEEK / HOUR / max(land.turns_per_week, 1)
    top = max([turn_hours, *filter(None, medians)])

    return Pulse(
        players=_players(viewer, land, start, query),
        quiet_scenes=_quiet_scenes(viewer, land, query),
        answer_chart=bar_chart(medians, mark=turn_hours, top=top),
        answer_hours=median(every_wait) if every_wait else None,
        turn_hours=turn_hours,
    )


def _quiet_scenes(viewer: Viewer, land: Land, query: QueryDict) -> "Page[QuietScene]":
    played = Post.objects.standing().filter(
        scene=OuterRef("pk"), kind__in=[Post.Kind.ORDER, Post.Kind.RESULT]
    )
    last = Subquery(played.order_by("-posted_at").values("posted_at")[:1])
    queued = Exists(Order.objects.waiting().filter(scene=OuterRef("pk")))
    scenes = Scene.objects.run_by(viewer).filter(land=land).in_play()
    dated = scenes.annotate(since=Coalesce(last, "opened_at"), queued=queued)
    quiet = dated.filter(since__lt=clock.now() - quiet_after(land)).order_by("since", "pk")
    page = paged(quiet, query, SCENES_SHOWN, "quiet")
    page.object_list = [
        QuietScene(turn, vars(turn.scene)["since"], vars(turn.scene)["queued"])
        for turn in turns_in(viewer, page)
    ]
    return page


def _players(viewer: Viewer, land: Land, start: datetime, query: QueryDict) -> "Page[PlayerPulse]":
    sent = Post.objects.visible_to(viewer).standing().filter(scene__land=land, posted_at__gt=start)
    sent = sent.filter(kind=Post.Kind.ORDER, is_by_proxy=False)
    last = sent.filter(author=OuterRef("user")).order_by("-posted_at").values("posted_at")[:1]
    members = Membership.objects.filter(land=land, role=Role.PLAYER, user__is_active=True)
    members = members.select_related("user").alias(last=Subquery(last))
    members = members.order_by(F("last").asc(nulls_first=True), "pk")
    page = paged(members, query, PLAYERS_SHOWN, "players")
    shown = sorted(page, key=lambda member: member.user.username)
    page.object_list = _pulses(viewer, land, shown, sent, start)
    return page


def _pulses(
    viewer: Viewer, land: Land, members: list[Membership], sent: QuerySet[Post], start: datetime
) -> list[PlayerPulse]:
    now, users = clock.now(), [member.user_id for member in members]
    stays = Presence.objects.filter(character__player__in=users, left_at=None).values("scene")
    scenes = Scene.objects.run_by(viewer).filter(land=land, pk__in=stays).in_play()
    turns = turns_in(viewer, scenes, users)
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * WEEKS)
    own = sent.filter(author__in=users)
    for author, posted_at in own.values_list("author", "posted_at"):
        counts[author][_week(posted_at, start)] += 1
    top = max([land.turns_per_week, 1, *map(max, counts.values())])
    played = defaultdict(list)
    for character in land.characters.active().filter(player__in=users):
        played[character.player_id].append(character)
    absences = Absence.objects.visible_to(viewer).holding_in(land).order_by("ends_at")
    absences = absences.filter(starts_at__lte=now, ends_at__gt=start)
    last_absence = {absence.user_id: absence for absence in absences}

    players = []
    for member in members:
        user, absence = member.user, last_absence.get(member.user_id)
        statuses = [
            status for t in turns for status in t.statuses if status.character.player_id == user.pk
        ]
        owed = min((status.since for status in statuses if status.is_owed), default=now)
        # Time away is not silence.
        free_since = max(member.joined_at, absence.ends_at) if absence else member.joined_at
        weeks = min(WEEKS, max(1, (now - member.joined_at) / WEEK))
        joined = max(0, _week(member.joined_at, start))
        weekly = [n if n or at >= joined else None for at, n in enumerate(counts[user.pk])]
        players.append(
            PlayerPulse(
                name=user.username,
                characters=played[user.pk],
                chart=bar_chart(weekly, mark=land.turns_per_week, top=top),
                per_week=sum(counts[user.pk]) / weeks,
                away_to=absence.last_day if absence and absence.ends_at > now else None,
                quiet_since=owed if now - max(owed, free_since) > quiet_after(land) else None,
                has_no_scene=not statuses and now - free_since > quiet_after(land),
            )
        )
    return players


def _week(moment: datetime, start: datetime) -> int:
    return min((moment - start) // WEEK, WEEKS - 1)
