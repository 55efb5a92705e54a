"""Tells whoever runs the jobs that one is ready. If that is lost, the next tick finds it."""

import logging
import threading
from functools import cache

from django.conf import settings

from kh_site.jobs.models import Lane

logger = logging.getLogger(__name__)

#: The embedded runner's threads wait on these.
ready = {lane: threading.Event() for lane in Lane}
_any_ready = threading.Event()


def wake(lane: Lane) -> None:
    ready[lane].set()
    if settings.REDIS_URL:
        _any_ready.set()
        _start_sender()


@cache
def _start_sender() -> None:
    # A thread of its own talks to Redis, so that no request ever waits for it.
    threading.Thread(target=_send_calls, name="jobs-sender", daemon=True).start()


def _send_calls() -> None:
    from kh_site.celery import call_worker  # slow to import, and unused without Redis

    while _any_ready.wait():
        _any_ready.clear()
        for lane, event in ready.items():
            if event.is_set():
                event.clear()
                try:
                    call_worker(lane)
                except Exception as error:
                    logger.warning("Redis did not answer (%s). Jobs wait.", type(error).__name__)
