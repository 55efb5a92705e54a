"""All scheduled work. Beat and the embedded runner both call `queue_scheduled` every tick."""

from datetime import timedelta

from django.db import transaction

from kh_site import clock
from kh_site.jobs.models import Schedule
from kh_site.jobs.outbox import enqueue

EVERY = {
    "acts.notices.tasks.queue_digests": timedelta(minutes=1),
    "acts.turns.tasks.remind_creators": timedelta(minutes=15),
    "acts.turns.tasks.remind_of_deadlines": timedelta(minutes=15),
    "acts.chronicle.tasks.clear_old_exports": timedelta(hours=1),
    "acts.notices.tasks.forget_old_notices": timedelta(days=1),
    "acts.composer.tasks.forget_unused_pictures": timedelta(days=1),
    "kh_site.drafts.tasks.forget_emptied_drafts": timedelta(days=1),
    "kh_site.jobs.tasks.forget_old_form_keys": timedelta(days=1),
    "kh_site.jobs.tasks.forget_expired_sessions": timedelta(days=1),
    "kh_site.jobs.tasks.forget_failed_jobs": timedelta(hours=6),
}


def queue_scheduled() -> None:
    now = clock.now()
    last = dict(Schedule.objects.values_list("task", "queued_at"))
    for task, interval in EVERY.items():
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
