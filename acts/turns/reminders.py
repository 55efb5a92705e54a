"""Reminders that nobody has to send. Each is keyed, so running these again repeats nothing."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max, Min
from django.template.defaultfilters import pluralize

from acts.care.models import Pause
from acts.notices.models import Needs, Notice
from acts.notices.sending import creators_of, notify
from acts.scenes.models import Order
from acts.turns import turn_notices
from acts.turns.models import Absence, Deadline
from acts.turns.pace import patience
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.models import Land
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
            *Absence.objects.holding_in(land).current().values_list("user", flat=True),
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
    turn_notices.correct_recent()
    near = Deadline.objects.filter(due_at__gt=now, due_at__lte=now + WARNING)
    for deadline in near.exclude(result__scene__in=_paused()).select_related("result__scene"):
        result = deadline.result
        if now - result.posted_at >= deadline.due_at - now:
            here = result.scene.cast().values("player")
            for player in User.objects.filter(pk__in=here):
                with transaction.atomic():
                    turn_notices.send_reminder(player, result.scene, deadline.due_at)


def _paused() -> list[int]:
    """Where someone has asked for a pause, nobody is hurried."""
    return list(Pause.objects.waiting().values_list("scene", flat=True))
