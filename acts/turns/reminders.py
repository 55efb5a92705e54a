"""Reminders that nobody has to send. Each is keyed, so running these again repeats nothing."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Count, Max, Min
from django.template.defaultfilters import pluralize
from django.utils import dateformat

from acts.care.models import Pause
from acts.notices.models import Needs, Notice
from acts.notices.news import turn_key
from acts.notices.sending import creators_of, notify
from acts.scenes.models import Order, Scene
from acts.turns.models import Absence, Deadline
from acts.turns.pace import patience
from acts.turns.waiting import turn_in
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.templatetags.web import age

#: A queue that nobody has added to for this long is a game that has ended, and is left in peace.
ABANDONED = timedelta(days=30)
WARNING = timedelta(days=1)


def remind_creators() -> None:
    """Once an order has waited a whole turn, and once a turn after that."""
    now = clock.now()
    orders = Order.objects.waiting().exclude(scene__in=_paused())
    queues = orders.order_by().values("scene__land")
    for queue in queues.annotate(count=Count("pk"), oldest=Min("sent_at"), newest=Max("sent_at")):
        land, count = Land.objects.get(pk=queue["scene__land"]), queue["count"]
        if now - queue["oldest"] < patience(land) or now - queue["newest"] > ABANDONED:
            continue
        key = f"queue:{land.pk}"
        lately = Notice.objects.filter(key=key, sent_at__gt=now - patience(land))
        spared = {
            *lately.values_list("user", flat=True),
            *Absence.objects.current().values_list("user", flat=True),
        }
        with transaction.atomic():
            notify(
                to=[creator for creator in creators_of(land.pk) if creator.pk not in spared],
                kind=Notice.Kind.REMINDER,
                needs=Needs.CREATOR,
                land=land,
                title=f"{count} order{pluralize(count, ' is,s are')} waiting in {land}",
                text=f"The oldest came {age(queue['oldest'])} ago. Even a short result keeps "
                "the game moving, and if you need time, you can mark yourself away.",
                url="/desk/",
                key=key,
            )


def remind_of_deadlines() -> None:
    """A day before a deadline, or half-way to one that was set closer than two."""
    now = clock.now()
    near = Deadline.objects.filter(due_at__gt=now, due_at__lte=now + WARNING)
    for deadline in near.exclude(result__scene__in=_paused()).select_related("result__scene"):
        result = deadline.result
        if now - result.posted_at >= deadline.due_at - now:
            here = result.scene.cast().values("player")
            for player in User.objects.filter(pk__in=here):
                _remind_player(player, result.scene, deadline)


def _paused() -> list[int]:
    """Where someone has asked for a pause, nobody is hurried."""
    return list(Pause.objects.waiting().values_list("scene", flat=True))


@transaction.atomic
def _remind_player(player: User, scene: Scene, deadline: Deadline) -> None:
    key = turn_key(scene.pk, player.pk)
    awaited = [
        status.character.name
        for status in turn_in(Viewer(player), scene).awaited
        if status.character.player_id == player.pk
        and status.due_at == deadline.due_at
        and not status.away_to
    ]
    if (
        not awaited
        or Notice.objects.filter(key=key, sent_at__gte=deadline.due_at - WARNING).exists()
    ):
        return
    due = deadline.due_at.astimezone(ZoneInfo(player.time_zone))
    notify(
        to=[player],
        kind=Notice.Kind.REMINDER,
        title=f"{scene} is waiting for {' and '.join(awaited)}",
        text="Orders are due by {}.".format(dateformat.format(due, r"l \a\t H:i T")),
        url=scene.get_absolute_url(),
        scene=scene,
        key=key,
    )
