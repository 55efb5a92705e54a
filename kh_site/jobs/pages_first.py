"""A long job in a web process shares its interpreter with the pages, and lets them go first."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

#: However busy the site is, the job has a tenth of the time.
PAUSE_PER_SECOND_WORKED = 9
LONGEST_PAUSE = 2.0

_no_page_waits = threading.Event()
_no_page_waits.set()
_pages: set[object] = set()


@contextmanager
def page_waiting() -> Iterator[None]:
    """For the server's one event loop."""
    _pages.add(page := object())
    _no_page_waits.clear()
    try:
        yield
    finally:
        _pages.remove(page)
        if not _pages:
            _no_page_waits.set()


@contextmanager
def after_pages() -> Iterator[None]:
    """This thread pauses before a query while pages wait, but never in a transaction."""
    paused_at = time.thread_time()

    def pause(execute: Callable[..., Any], *query: Any) -> Any:
        nonlocal paused_at
        if not connection.in_atomic_block:
            worked = time.thread_time() - paused_at
            _no_page_waits.wait(min(LONGEST_PAUSE, worked * PAUSE_PER_SECOND_WORKED))
            paused_at = time.thread_time()
        return execute(*query)

    with connection.execute_wrapper(pause):
        yield
