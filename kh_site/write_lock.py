"""SQLite has one write lock. These keep readers from waiting for it, and jobs from keeping it."""

import logging
import queue
import sqlite3
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import TypeVar

from django.db import OperationalError, connection, transaction

logger = logging.getLogger(__name__)

MOST_PUT_OFF = 1_000
#: Waiting writers form no queue. Each tries again every 0.1 seconds, so a pause must be longer.
PAUSE_SECONDS = 0.11
WORK_SECONDS = 0.25
#: A commit then waits for neither the lock nor the disk. The next usual one makes it lasting.
NEVER_WAITING: dict[str, object] = {
    "busy_timeout": 0,
    "synchronous": "NORMAL",
    "wal_autocheckpoint": 0,
}
AS_USUAL: dict[str, object] = {"synchronous": "FULL", "wal_autocheckpoint": 1_000}

Step = TypeVar("Step")

put_off: queue.Queue[Callable[[], object]] = queue.Queue(MOST_PUT_OFF)


def without_waiting(write: Callable[[], object]) -> None:
    """Write now if the lock is free, and otherwise from a thread that waits for it.

    Only for what may be lost, such as a read mark: a kill, a power cut or a full queue drops it.
    """
    if not _would_take_the_lock():
        write()
    elif not _write_if_free(write):
        _start_writer()
        with suppress(queue.Full):
            put_off.put_nowait(write)


def with_pauses(steps: Iterable[Step]) -> Iterator[Step]:
    """For a run of short transactions, which would otherwise pass over every waiting writer."""
    paused_at = time.monotonic()
    for step in steps:
        yield step
        if _would_take_the_lock() and time.monotonic() - paused_at > WORK_SECONDS:
            time.sleep(PAUSE_SECONDS)
            paused_at = time.monotonic()


def _would_take_the_lock() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


def _write_if_free(write: Callable[[], object]) -> bool:
    _set(NEVER_WAITING)
    try:
        with transaction.atomic():
            write()
    except OperationalError as error:
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        # Django leaves the cursor of a failed BEGIN open, in a cycle of these frames. A thread that
        # collected it would wait for this connection, which may by then be waiting for that thread.
        traceback.clear_frames(error.__traceback__)
        return False
    finally:
        _set(AS_USUAL | {"busy_timeout": connection.settings_dict["OPTIONS"]["timeout"] * 1000})
    return True


def _set(pragmas: dict[str, object]) -> None:
    with connection.cursor() as cursor:
        for name, value in pragmas.items():
            cursor.execute(f"PRAGMA {name} = {value}")


@cache
def _start_writer() -> None:
    threading.Thread(target=_write_put_off, name="put-off-writes", daemon=True).start()


def _write_put_off() -> None:
    while True:
        write = put_off.get()
        try:
            with transaction.atomic():
                write()
        except Exception as error:
            logger.warning("A write that was put off failed (%s).", type(error).__name__)
        finally:
            connection.close()
            put_off.task_done()
