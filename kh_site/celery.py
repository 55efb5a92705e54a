"""The Celery app: `celery -A kh_site worker` and `celery -A kh_site beat`.

Redis carries only calls to look in the outbox. The jobs themselves never leave the database.
"""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")

TICK, DRAIN = "kh_site.celery.tick", "kh_site.celery.drain_lane"

app = Celery("kh_site", include=settings.CELERY_WORKER_MODULES)
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10}
    | settings.REDIS_OPTIONS,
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
            "task": TICK,
            "schedule": settings.JOB_TICK_SECONDS,
            "options": {"expires": 60},
        }
    },
)


def call_worker(lane: str) -> None:
    app.send_task(DRAIN, [str(lane)], ignore_result=True)
