"""Writes by which a Creator marks a Player away in one Land, and ends that."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.turns import turn_notices
from acts.turns.models import Absence, StandingOrder
from acts.turns.writes import FURTHEST, STANDING_ORDER_LIMIT
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.web.forms import check_length
from kh_site.web.versions import check_version


def marked_absence(land: Land, player: User) -> Absence | None:
    return player.absences.filter(land=land).not_over().first()


def version_of(absence: Absence | None) -> str:
    return absence.public_id if absence else "none"


@transaction.atomic
def mark_away(
    *,
    actor: User,
    land: Land,
    player: User,
    last_day: date,
    standing_orders: Mapping[Character, str] | None = None,
    version: str | None = None,
) -> Absence:
    """From now to the end of `last_day` in the Player's zone, in place of any earlier marking."""
    require_creator(actor, land)
    orders = {one: text for one, text in (standing_orders or {}).items() if text}
    is_member = land.memberships.filter(user=player).exists()
    if not is_member or any((one.land_id, one.player_id) != (land.pk, player.pk) for one in orders):
        raise PermissionDenied("That is for a member of the Land, and for their own Characters.")
    absence = _locked(land, player, version) or Absence(user=player, land=land)
    zone = ZoneInfo(player.time_zone)
    today = clock.now().astimezone(zone).date()
    if last_day < today:
        raise ValidationError({"last_day": f"That day has passed for {player}."})
    if last_day > today + FURTHEST:
        raise ValidationError({"last_day": "You can plan a year ahead at most."})
    if absence.pk is None:
        absence.first_day, absence.starts_at = today, clock.now()
    absence.last_day = last_day
    absence.ends_at = datetime.combine(last_day + timedelta(days=1), time(), zone)
    absence.save()
    absence.standing_orders.all().delete()
    for character, text in orders.items():
        check_length(text, STANDING_ORDER_LIMIT)
        StandingOrder.objects.create(absence=absence, character=character, text=text)
    turn_notices.tell_of_marking(absence, actor)
    return absence


@transaction.atomic
def mark_back(*, actor: User, land: Land, player: User) -> None:
    """An absence that the Player set stays."""
    require_creator(actor, land)
    if absence := _locked(land, player, None):
        absence.ends_at = clock.now()
        absence.save(update_fields=["ends_at"])
        turn_notices.tell_of_return(absence, actor)


def _locked(land: Land, player: User, version: str | None) -> Absence | None:
    User.objects.select_for_update(no_key=True).get(pk=player.pk)
    absence = marked_absence(land, player)
    news = "has been marked away" if absence else "is no longer marked away, and may be back"
    message = f"Since you opened this page, {player} {news}. Save again if you still mean it."
    check_version(version, version_of(absence), message)
    return absence
