"""Queues what is due of `settings.SCHEDULE`. Beat and the embedded runner call it every tick."""

from django.conf import settings
from django.db import transaction

from kh_site import clock
from kh_site.jobs.models import Schedule
from kh_site.jobs.outbox import enqueue


def queue_scheduled() -> None:
    now = clock.now()
    last = dict(Schedule.objects.values_list("task", "queued_at"))
    for task, interval in settings.SCHEDULE.items():
        # Either way round, so that a clock which was once wrong does not stop the schedule.
        if task in last and abs(now - last[task]) < interval:
            continue
        with transaction.atomic():
            if task in last:
                unchanged = Schedule.objects.filter(task=task, queued_at=last[task])
                is_ours = bool(unchanged.update(queued_at=now))
            else:
                _, is_ours = Schedule.objects.get_or_create(task=task, defaults={"queued_at": now})
            if is_ours:
                enqueue(task, key=task)
