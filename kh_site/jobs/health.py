"""Whether anything is running the jobs."""

from datetime import timedelta

from django.db.models import Max

from kh_site import clock
from kh_site.jobs.models import Job, Lane, Schedule

PATH = "/healthz"
#: How long `kh serve` gives the database, before it reports DOWN.
SECONDS_TO_ANSWER = 5
DOWN = {"database": "down", "queue": "unknown"}
#: Far longer than a tick, and than the shortest schedule.
STALLED_AFTER = timedelta(minutes=5)


def is_stalled() -> bool:
    now = clock.now()
    late = Job.objects.pending().filter(run_at__lt=now - STALLED_AFTER)
    # Waiting behind an export that is being made is only taking one's turn.
    if Job.objects.filter(lane=Lane.LONG, run_at__gt=now).exclude(lease="").exists():
        late = late.exclude(lane=Lane.LONG)
    last_tick = Schedule.objects.aggregate(last=Max("queued_at"))["last"]
    return late.exists() or (last_tick is not None and last_tick < now - STALLED_AFTER)
