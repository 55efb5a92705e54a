"""Work that needs much memory is done one piece at a time on a machine, and gives it back."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from django.conf import settings
from django.core.files import locks

from kh_site import machine

#: Settings of glibc's `mallopt`.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def keep_little() -> None:
    """Left to itself, glibc comes to keep up to 64 MB of freed memory for each thread."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, 2**20)
        mallopt(M_TRIM_THRESHOLD, 2 * 2**20)


@contextmanager
def one_at_a_time(kind: str, *, is_streamed: bool = False) -> Iterator[None]:
    """Waits for other work of this kind, in any process. Hold no transaction while waiting.

    On a small machine it waits for the other kinds too, but for work that is streamed.
    """
    is_alone = machine.is_small() and not is_streamed
    with _lock(kind), _lock("memory") if is_alone else nullcontext():
        yield


@contextmanager
def _lock(kind: str) -> Iterator[None]:
    Path(settings.DATA_DIR).mkdir(mode=0o700, parents=True, exist_ok=True)
    with Path(settings.DATA_DIR, f"{kind}.lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        yield


def give_back() -> None:
    """Return freed memory to the system, even that which lies between blocks in use."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def large_work(kind: str, *, is_streamed: bool = False) -> Iterator[None]:
    """For work in this process, whose memory must be free before the next piece starts."""
    with one_at_a_time(kind, is_streamed=is_streamed):
        try:
            yield
        finally:
            give_back()
