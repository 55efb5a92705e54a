"""The Celery app: `celery -A kh_site worker` and `celery -A kh_site beat`.

Redis carries only calls to look in the outbox. The jobs themselves never leave the database.
"""

import os
import ssl
import threading

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")

app = Celery("kh_site")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://",
    broker_use_ssl=settings.REDIS_URL.startswith("rediss:")
    and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10},
    task_default_queue="kh",
    task_ignore_result=True,
    task_publish_retry=False,
    # A thread for each lane, and some to spare for ticks.
    worker_pool="threads",
    worker_concurrency=6,
    worker_prefetch_multiplier=64,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # The outbox remembers when each schedule last ran, so beat needs no file of its own.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "tick": {
            "task": "kh_site.celery.tick",
            "schedule": settings.JOB_TICK_SECONDS,
            "options": {"expires": 60},
        }
    },
)

_draining: dict[str, threading.Lock] = {}


def call_worker(lane: str) -> None:
    drain_lane.delay(str(lane))


@app.task
def tick() -> None:
    from kh_site.jobs.models import Job
    from kh_site.jobs.schedules import queue_scheduled

    queue_scheduled()
    for lane in Job.objects.due().values_list("lane", flat=True).distinct():
        call_worker(lane)


@app.task
def drain_lane(lane: str) -> None:
    from kh_site.jobs.models import Job, Lane
    from kh_site.jobs.runner import drain

    # One thread to a lane. It looks again after letting go, for a call that it turned away.
    lock = _draining.setdefault(lane, threading.Lock())
    while Job.objects.due().filter(lane=lane).exists() and lock.acquire(blocking=False):
        try:
            drain(Lane(lane))
        finally:
            lock.release()
