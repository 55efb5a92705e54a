"""Nudges and reminders of a deadline: their words, and keeping those true as the turn changes."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.urls import reverse
from django.utils import dateformat

from acts.notices.models import Notice
from acts.notices.sending import TURN_KEY, notify, notify_creators, settle, turn_key
from acts.scenes.models import Scene
from acts.turns.models import Absence
from acts.turns.waiting import TurnStatus, turn_in
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer

NUDGE = "A nudge from the Creator. If you need time, say so or mark yourself away."
DUE = "Orders are due by"
#: Long enough to take in a notice that still waits for a daily digest.
RECENT = timedelta(days=2)


def send_nudge(
    player: User, scene: Scene, characters: Collection[Character], line: str = ""
) -> None:
    awaited = [one for one in _statuses_of(player, scene) if one.character in characters]
    text = _nudge_text(player, awaited, clock.now())
    _send(player, scene, awaited, f"{text}\n“{line}”" if line else text)


def send_reminder(player: User, scene: Scene, due_at: datetime) -> None:
    """Once for each deadline, whatever nudges they have had."""
    due = [one for one in _statuses_of(player, scene) if one.due_at == due_at]
    awaited = [one for one in due if one.is_owed and not one.away_to]
    text = _due_text(player, due_at, clock.now())
    sent = Notice.objects.filter(key=turn_key(scene.pk, player.pk), text=text)
    if awaited and not sent.filter(sent_at__gt=due_at - timedelta(days=6)).exists():
        _send(player, scene, awaited, text)


def correct_in(scene: Scene) -> None:
    """For when a Creator has set, moved or lifted its deadline."""
    _correct(Q(scene=scene) & (Q(read_at=None) | Q(sent_at__gt=clock.now() - RECENT)))


def correct_recent() -> None:
    """A result, a retraction or a move may have ended a deadline since its notices were sent."""
    _correct(Q(sent_at__gt=clock.now() - RECENT) & (Q(read_at=None) | Q(awaits_mail=True)))


def _correct(which: Q) -> None:
    """Take back reminders of a deadline that no longer holds, and reword nudges that name one."""
    notices = Notice.objects.filter(which, kind=Notice.Kind.REMINDER, key__startswith=TURN_KEY)
    for notice in notices.select_related("user", "scene"):
        assert notice.scene is not None
        player, row = notice.user, Notice.objects.filter(pk=notice.pk)
        statuses = _statuses_of(player, notice.scene)
        if notice.text.startswith(DUE):
            dues = {one.due_at for one in statuses if one.due_at}
            if notice.text not in {_due_text(player, due, notice.sent_at) for due in dues}:
                row.delete()
            continue
        ours, *line = notice.text.partition("\n")
        if ours != (text := _nudge_text(player, statuses, notice.sent_at)):
            row.update(text="".join([text, *line]))


def _statuses_of(player: User, scene: Scene) -> list[TurnStatus]:
    """As the Player sees them, so that a notice names no deadline that they may not know."""
    statuses = turn_in(Viewer(player), scene).statuses
    return [one for one in statuses if one.character.player_id == player.pk]


def _send(player: User, scene: Scene, awaited: Iterable[TurnStatus], text: str) -> None:
    notify(
        to=[player],
        kind=Notice.Kind.REMINDER,
        title=f"{scene} is waiting for {' and '.join(one.character.name for one in awaited)}",
        text=text,
        url=scene.first_unread_url,
        scene=scene,
        key=turn_key(scene.pk, player.pk),
    )


def _nudge_text(player: User, statuses: Iterable[TurnStatus], sent_at: datetime) -> str:
    due_at = min((one.due_at for one in statuses if one.due_at), default=None)
    return f"{NUDGE} {_due_text(player, due_at, sent_at)}" if due_at else NUDGE


def _due_text(player: User, due_at: datetime, sent_at: datetime) -> str:
    day = "l" if sent_at < due_at < sent_at + timedelta(days=6) else "l j F"
    when = dateformat.format(due_at.astimezone(ZoneInfo(player.time_zone)), rf"{day} \a\t H:i T")
    return f"{DUE} {when}." if due_at > sent_at else f"Orders were due by {when}."


def tell_of_marking(absence: Absence, creator: User) -> None:
    """One notice for an absence, however often it is changed. Its words are on `/away/`."""
    Notice.objects.filter(key=_absence_key(absence)).unread().delete()
    names = " and ".join(one.character.name for one in absence.standing_orders.all())
    notify(
        to=[absence.user],
        land=absence.land,
        title=f"{creator} has marked you away in {absence.land}",
        text=f"It lasts to {dateformat.format(absence.last_day, 'j F')}"
        f"{f', with a standing order for {names}' if names else ''}. You can end it at any time.",
        url=reverse("away"),
        key=_absence_key(absence),
    )


def tell_of_return(absence: Absence, actor: User) -> None:
    assert absence.land is not None
    settle(_absence_key(absence))
    land, player = absence.land, absence.user
    if actor == player:
        title, url = f"{player} is back in {land}", reverse("pulse", args=[land.slug])
        notify_creators(land=land, title=title, url=url, but=actor)
    else:
        title = f"You are no longer marked away in {land}"
        notify(to=[player], land=land, title=title, url=land.get_absolute_url())


def _absence_key(absence: Absence) -> str:
    return f"away:{absence.pk}"
