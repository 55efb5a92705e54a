"""Without Redis, the web server runs the jobs and schedules itself, from a thread for each lane."""

import logging
import threading
from contextlib import nullcontext
from functools import cache

from django.conf import settings
from django.db import connection

from kh_site.jobs.models import Lane
from kh_site.jobs.pages_first import after_pages
from kh_site.jobs.runner import drain
from kh_site.jobs.schedules import queue_scheduled
from kh_site.jobs.waking import ready

logger = logging.getLogger(__name__)


@cache
def start() -> None:
    """Call it in each serving process. Leases keep the processes apart."""
    if not settings.REDIS_URL:
        for lane in Lane:
            ready[lane].set()
            threading.Thread(target=_work, args=[lane], name=f"jobs-{lane}", daemon=True).start()


def _work(lane: Lane) -> None:
    while True:
        ready[lane].wait(settings.JOB_TICK_SECONDS)
        ready[lane].clear()
        try:
            if lane == Lane.QUICK:
                queue_scheduled()
            with after_pages() if lane == Lane.LONG else nullcontext():
                drain(lane)
        except Exception:
            logger.exception("Jobs could not be run, and will be tried again.")
            connection.close()
