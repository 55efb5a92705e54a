"""The two tasks that reach the Celery worker through Redis. Both only look in the outbox."""

import threading

from kh_site.celery import DRAIN, TICK, app, call_worker
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.runner import drain
from kh_site.jobs.schedules import queue_scheduled

_draining = {lane: threading.Lock() for lane in Lane}


@app.task(name=TICK)
def tick() -> None:
    queue_scheduled()
    for lane in Job.objects.due().values_list("lane", flat=True).distinct():
        call_worker(lane)


@app.task(name=DRAIN)
def drain_lane(lane: str) -> None:
    # One thread to a lane. It looks again after letting go, for a call that it turned away.
    lock = _draining[Lane(lane)]
    while Job.objects.due().filter(lane=lane).exists() and lock.acquire(blocking=False):
        try:
            drain(Lane(lane))
        finally:
            lock.release()
