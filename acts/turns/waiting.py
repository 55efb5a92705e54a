"""Whose turn it is, as one reader may know it.

This is at the foot of every scene page, so it must be one query that never reads a scene's past.
That needs joins to "the latest result" which the ORM cannot write, and so it is SQL, which a
property test holds to `Post.visible_to`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, make_dataclass
from datetime import UTC, date, datetime
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

from django.db import connection
from django.db.models import QuerySet

from acts.scenes.models import Order, Post, Scene
from acts.turns.pace import NUDGE_GAP
from characters.sheets.models import Character
from kh_site import clock
from kh_site.lands.viewer import Role, Viewer
from kh_site.prepared import prepared, rounded_up

QUERY = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
#: Whether the result `r` is for the Character `c`, as far as the viewer may know.
ADDRESSED = """(r.is_open OR {knows} AND EXISTS (
    SELECT 1 FROM scenes_passage g
    JOIN scenes_passage_audience a ON a.passage_id = g.id
    WHERE g.post_id = r.id AND g.is_current AND a.character_id = c.id
))"""
#: Whether the absence `a` holds now, for the member `u` in the Land of the scene `s`.
IS_AWAY = """a.user_id = u.id AND a.starts_at <= %(now)s AND a.ends_at > %(now)s
    AND (a.land_id IS NULL OR a.land_id = s.land_id)"""
#: More scenes than this are written into the SQL, since SQLite is slow to bind many names.
MOST_PARAMETERS = 100
#: In the order of the model's fields, as `from_db` wants them.
FACE = ("id", "public_id", "land_id", "name", "player_id", "is_known", "voice", "portrait_id")
_face_of = attrgetter(*FACE)


class SceneRow(Protocol):
    """A scene, or these columns of one."""

    pk: int
    land_id: int
    is_private: bool


@dataclass
class TurnStatus:
    """Where one Character stands in a scene's turn."""

    #: The Character's values for `FACE`.
    face: tuple[Any, ...]
    is_in: bool
    #: Neither in, nor faced with a page that has nothing on it for them.
    is_owed: bool
    is_returned: bool
    #: When their order came in, or else since when it has been owed.
    since: datetime
    due_at: datetime | None
    #: The result that holds that deadline.
    deadline_id: int | None
    away_to: date | None
    #: These two are for the Character's own Player and the Creators.
    standing_order: str
    nudged_at: datetime | None

    @cached_property
    def character(self) -> Character:
        """Enough of them for a name and a face. Home sorts hundreds of statuses, and shows few."""
        return Character.from_db("default", FACE, self.face)

    @property
    def is_overdue(self) -> bool:
        return self.is_owed and self.due_at is not None and self.due_at < clock.now()

    @property
    def was_nudged_today(self) -> bool:
        return self.nudged_at is not None and clock.now() - self.nudged_at < NUDGE_GAP

    @property
    def may_be_nudged(self) -> bool:
        return self.is_owed and not (self.away_to or self.was_nudged_today)


@dataclass
class Turn:
    scene: Scene
    statuses: list[TurnStatus] = field(default_factory=list)
    #: The last day away of each Creator who is, by name.
    creators_away: dict[str, date] = field(default_factory=dict)

    @property
    def answered(self) -> list[TurnStatus]:
        return [status for status in self.statuses if status.is_in]

    @property
    def awaited(self) -> list[TurnStatus]:
        return [status for status in self.statuses if status.is_owed]

    @property
    def asked(self) -> list[TurnStatus]:
        return self.awaited + self.answered

    @property
    def unasked(self) -> list[TurnStatus]:
        """Those with nothing to read yet, as far as the viewer may know."""
        return [status for status in self.statuses if not (status.is_in or status.is_owed)]

    @property
    def nudgeable(self) -> list[TurnStatus]:
        return [status for status in self.statuses if status.may_be_nudged]

    @property
    def due_at(self) -> datetime | None:
        return min((status.due_at for status in self.awaited if status.due_at), default=None)


def turn_in(viewer: Viewer, scene: Scene) -> Turn:
    return turns_in(viewer, [scene])[0]


def turns_in(
    viewer: Viewer, scenes: Iterable[Scene], players: list[int] | None = None
) -> list[Turn]:
    """A turn is empty to anyone outside the Land. More scenes take no more queries.

    With `players`, it has only the Characters of those users. A Player must be among them.
    """
    turns = [Turn(scene) for scene in scenes]
    in_play = [
        turn.scene
        for turn in turns
        if turn.scene.land_id in viewer.roles and turn.scene.is_story and not turn.scene.closed_at
    ]
    rows = _rows_by_scene(viewer, in_play, players)
    for turn in turns:
        its_rows = rows[turn.scene.pk]
        turn.statuses = _statuses(viewer, turn.scene, its_rows)
        if turn.statuses or not _is_private_to(viewer, turn.scene):
            creators = (row for row in its_rows if row.role == Role.CREATOR and row.away_to)
            turn.creators_away = {row.username: row.away_to for row in creators}
    return turns


def own_statuses(viewer: Viewer, scenes: Collection[SceneRow]) -> list[tuple[int, TurnStatus]]:
    """Of the viewer's Characters, each with its scene's id. The scenes are theirs, and in play."""
    assert viewer.user is not None
    rows = _rows_by_scene(viewer, scenes, [viewer.user.pk])
    return [(one.pk, status) for one in scenes for status in _statuses(viewer, one, rows[one.pk])]


def _rows_by_scene(
    viewer: Viewer, scenes: Collection[SceneRow], players: list[int] | None
) -> dict[int, list[Any]]:
    found = _rows(viewer, [one.pk for one in scenes], players) if scenes and players != [] else []
    private = {one.pk for one in scenes if _is_private_to(viewer, one)}
    _forget_unreadable(viewer, [row for row in found if row.scene_id in private])
    rows = defaultdict(list)
    for row in found:
        rows[row.scene_id].append(row)
    return rows


def _is_private_to(viewer: Viewer, scene: SceneRow) -> bool:
    return scene.is_private and scene.land_id not in viewer.creator_of


def _forget_unreadable(viewer: Viewer, rows: list[Any]) -> None:
    """Blank what comes from posts of a time when the viewer was not in the private scene."""
    posts = {pk for row in rows for pk in (row.result_id, row.deadline_id, row.answer_id) if pk}
    readable = set(_readable(viewer, sorted(posts)))
    for row in rows:
        if row.result_id not in readable:
            row.asked_at = None
        if row.deadline_id not in readable:
            row.deadline_id = row.due_at = None
        if row.answer_id not in readable:
            row.answered_at = None


@prepared
def _readable(viewer: Viewer, ids: list[int]) -> QuerySet[Post, int]:
    return Post.objects.visible_to(viewer).filter(pk__in=ids).values_list("pk", flat=True)


def _statuses(viewer: Viewer, scene: SceneRow, rows: list[Any]) -> list[TurnStatus]:
    present = [row for row in rows if row.presence_id]
    reads_from = None
    if _is_private_to(viewer, scene):
        own = [row for row in present if viewer.user and row.user_id == viewer.user.pk]
        if not own:
            return []
        reads_from = min(_moment(row.reads_from) for row in own)
    return [_status(row, reads_from) for row in present]


def _status(row: Any, reads_from: datetime | None) -> TurnStatus:
    is_returned = row.answer_status == Order.Status.RETURNED and not row.queued_at
    in_since = None if is_returned else row.queued_at or row.answered_at
    # A newcomer to a private scene is not told how long the others have been there.
    first_post_at = None if row.has_summary else row.first_post_at
    starts = [row.asked_at, row.entered_at, reads_from, first_post_at]
    owed_since = max(map(_moment, filter(None, starts)))
    return TurnStatus(
        face=_face_of(row),
        is_in=in_since is not None,
        is_owed=in_since is None and bool(row.first_post_at or row.has_summary),
        is_returned=is_returned,
        since=_moment(in_since) if in_since else owed_since,
        due_at=_moment(row.due_at) if row.due_at else None,
        deadline_id=row.deadline_id,
        away_to=row.away_to,
        standing_order=row.standing_order or "",
        nudged_at=_moment(row.nudged_at) if row.nudged_at else None,
    )


def _rows(viewer: Viewer, scene_ids: list[int], players: list[int] | None) -> list[Any]:
    assert viewer.user is not None
    knows = f"(c.player_id = %(viewer)s OR s.land_id IN ({_listed(viewer.creator_of or [0])}))"
    now = connection.ops.adapt_datetimefield_value(clock.now())
    # As parameters, so that readers share the few statements that SQLite keeps parsed.
    named = rounded_up(scene_ids) if len(scene_ids) <= MOST_PARAMETERS else []
    scenes = {f"s{number}": pk for number, pk in enumerate(named)}
    whose = "%(viewer)s" if players == [viewer.user.pk] else _listed(players or [])
    with connection.cursor() as cursor:
        query = QUERY.format(
            knows=knows,
            addressed=ADDRESSED.format(knows=knows),
            is_away=IS_AWAY,
            scenes=", ".join(f"%({name})s" for name in scenes) or _listed(scene_ids),
            # The sum keeps SQLite from trying each of their Characters in each scene.
            players=f"c.player_id + 0 IN ({whose})" if players else "c.player_id IS NOT NULL",
        )
        cursor.execute(query, {"viewer": viewer.user.pk, "now": now} | scenes)
        row_of = _row_type(*(column[0] for column in cursor.description))
        return [row_of(*row) for row in cursor.fetchall()]


@cache
def _row_type(*columns: str) -> type:
    return make_dataclass("Row", columns, slots=True)


def _listed(ids: list[int]) -> str:
    return ", ".join(f"{one:d}" for one in ids)


def _moment(value: datetime | str) -> datetime:
    # SQLite gives a computed column as text, and any column without its zone.
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
