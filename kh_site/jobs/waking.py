"""Tells whoever runs the jobs that one is ready. A lost call costs one tick's delay, no more."""

import logging
import threading
from functools import cache

from django.conf import settings

from kh_site.jobs.models import Lane

logger = logging.getLogger(__name__)

#: The embedded runner's threads wait on these.
bells = {lane: threading.Event() for lane in Lane}
_any_bell = threading.Event()


def wake(lane: Lane) -> None:
    bells[lane].set()
    if settings.REDIS_URL:
        _any_bell.set()
        _start_messenger()


@cache
def _start_messenger() -> None:
    # A thread of its own talks to Redis, so that no request ever waits for it.
    threading.Thread(target=_carry_calls, name="jobs-messenger", daemon=True).start()


def _carry_calls() -> None:
    from kh_site.celery import call_worker

    while _any_bell.wait():
        _any_bell.clear()
        for lane, bell in bells.items():
            if bell.is_set():
                bell.clear()
                try:
                    call_worker(lane)
                except Exception as error:
                    logger.warning("Redis did not answer (%s). Jobs wait.", type(error).__name__)
