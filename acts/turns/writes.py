from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import dateformat, timezone

from acts.scenes.models import Post, Scene
from acts.scenes.writes import lock
from acts.turns import turn_notices
from acts.turns.deadlines import TurnDeadline, deadline_in
from acts.turns.models import Absence, Deadline, Nudge, StandingOrder
from acts.turns.pace import NUDGE_GAP
from acts.turns.waiting import turn_in
from characters.sheets.models import Character
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import check_length
from kh_site.web.versions import check_version

FURTHEST = timedelta(days=366)
MOST_ABSENCES = 20
NUDGE_LINE_LIMIT = 500
STANDING_ORDER_LIMIT = 2_000


def check_deadline(due_at: datetime) -> None:
    if due_at <= clock.now():
        raise ValidationError("That time has passed. Choose a later one.")
    if due_at > clock.now() + FURTHEST:
        raise ValidationError("A deadline may be a year ahead at most.")


@transaction.atomic
def set_deadline(*, actor: User, result: Post, due_at: datetime | None) -> None:
    """Say when the orders that answer a result are due. None lifts the deadline."""
    require_creator(actor, result.scene.land)
    if result.kind != Post.Kind.RESULT:
        raise PermissionDenied("Only a result can set a deadline.")
    _store_deadline(result.scene, [result], due_at)


@transaction.atomic
def set_turn_deadline(
    *, actor: User, scene: Scene, due_at: datetime | None, shown: Mapping[str, str] | None = None
) -> None:
    """The same for the scene's present turn. `shown` is `TurnDeadline.versions`, as it was."""
    viewer = require_creator(actor, scene.land)
    lock(scene)
    turn = deadline_in(viewer, scene)
    if due_at != turn.due_at:
        _check_as_shown(turn, shown or {})
    if due_at and not turn.results:
        raise ValidationError("A deadline belongs to a result. Publish one first.")
    _store_deadline(scene, turn.results, due_at)


def _check_as_shown(turn: TurnDeadline, shown: Mapping[str, str]) -> None:
    now = "no deadline"
    if turn.due_at:
        now = dateformat.format(timezone.localtime(turn.due_at), "D j M, H:i T")
    for name, change in [
        ("turn", "A result was published or taken back, so this is another turn."),
        ("deadline", "The deadline was changed after you opened this page."),
    ]:
        message = f"{change} Send yours again to replace what it has now:"
        check_version(shown.get(name), turn.versions[name], message, now=now)


def _store_deadline(scene: Scene, results: list[Post], due_at: datetime | None) -> None:
    if due_at is None:
        Deadline.objects.filter(result__in=results).delete()
    else:
        check_deadline(due_at)
        for result in results:
            Deadline.objects.update_or_create(result=result, defaults={"due_at": due_at})
    turn_notices.correct_in(scene)


@transaction.atomic
def nudge(
    *, actor: User, scene: Scene, character: Character | None = None, line: str = ""
) -> list[Character]:
    """Nudge one Character's Player, or all who owe an order. Returns who was nudged."""
    viewer = require_creator(actor, scene.land)
    line = _checked_line(line)
    awaited: dict[int | None, list[Character]] = {}
    for status in turn_in(viewer, scene).nudgeable:
        if character in (None, status.character):
            awaited.setdefault(status.character.player_id, []).append(status.character)
    nudged = []
    for player in User.objects.filter(pk__in=awaited).order_by("pk"):
        if _take_todays_nudge(scene, player):
            turn_notices.send_nudge(player, scene, awaited[player.pk], line)
            nudged += awaited[player.pk]
    return nudged


def _checked_line(typed: str) -> str:
    """Plain words, which each who is nudged reads whole."""
    line = " ".join(typed.replace("\0", "").split())
    check_length(line, NUDGE_LINE_LIMIT)
    try:
        prose.render(line)
    except prose.ProseError as error:
        raise ValidationError(str(error)) from error
    return line


def _take_todays_nudge(scene: Scene, player: User) -> bool:
    now = clock.now()
    last, is_first = Nudge.objects.get_or_create(
        scene=scene, user=player, defaults={"land_id": scene.land_id, "nudged_at": now}
    )
    stale = Nudge.objects.filter(pk=last.pk, nudged_at__lte=now - NUDGE_GAP)
    return is_first or bool(stale.update(nudged_at=now))


@transaction.atomic
def go_away(
    *,
    actor: User,
    first_day: date,
    last_day: date,
    standing_orders: Mapping[Character, str] | None = None,
    absence: Absence | None = None,
) -> Absence:
    """Record an absence, or change `absence`. Both days count, in the actor's own zone."""
    if absence and (absence.user_id != actor.pk or absence.land_id):
        raise PermissionDenied("That absence is not yours.")
    orders = standing_orders or {}
    if not set(orders) <= set(Character.objects.played_by(Viewer(actor))):
        raise PermissionDenied("A standing order is for a Character of your own.")
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    zone = ZoneInfo(actor.time_zone)
    absence = absence or Absence(user=actor)
    _check_days(absence, first_day, last_day, today=clock.now().astimezone(zone).date())
    absence.first_day, absence.last_day = first_day, last_day
    absence.starts_at = datetime.combine(first_day, time(), zone)
    absence.ends_at = datetime.combine(last_day + timedelta(days=1), time(), zone)
    absence.save()
    absence.standing_orders.filter(character__in=orders).delete()
    StandingOrder.objects.bulk_create(
        StandingOrder(absence=absence, character=character, text=text)
        for character, text in orders.items()
        if text
    )
    return absence


@transaction.atomic
def come_back(*, actor: User, absence: Absence) -> None:
    """End an absence now, or call it off. Its standing orders are offered again next time."""
    if absence.user_id != actor.pk:
        raise PermissionDenied("That absence is not yours.")
    absence.ends_at = clock.now()
    absence.starts_at = min(absence.starts_at, absence.ends_at)
    absence.save(update_fields=["starts_at", "ends_at"])
    if absence.land:
        turn_notices.tell_of_return(absence, actor)


def _check_days(absence: Absence, first_day: date, last_day: date, today: date) -> None:
    if last_day < first_day:
        raise ValidationError({"last_day": "The last day comes before the first."})
    if last_day < today:
        raise ValidationError({"last_day": "That day has passed."})
    if last_day > today + FURTHEST:
        raise ValidationError({"last_day": "You can plan a year ahead at most."})
    if first_day < today - FURTHEST and first_day != absence.first_day:
        raise ValidationError({"first_day": "That is over a year ago."})
    others = absence.user.absences.everywhere().not_over().exclude(pk=absence.pk or 0)
    if clash := others.filter(first_day__lte=last_day, last_day__gte=first_day).first():
        raise ValidationError(
            f"You are already away until {dateformat.format(clash.last_day, 'j F')}. "
            "Change that absence instead."
        )
    if others.count() >= MOST_ABSENCES:
        raise ValidationError(f"You can plan {MOST_ABSENCES} absences at most.")
