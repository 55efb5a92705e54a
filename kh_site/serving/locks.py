"""Locks in the data folder. The system frees them however their holder ends."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError


@contextmanager
def preparing() -> Iterator[None]:
    """One process at a time migrates or collects static files; the others wait."""
    with Path(settings.DATA_DIR, "preparing.lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        yield


def serving() -> AbstractContextManager[None]:
    return _held(locks.LOCK_SH, "A backup is being restored here. Start the site when it is done.")


def restoring() -> AbstractContextManager[None]:
    return _held(locks.LOCK_EX, "The site is running. Stop it first, then restore.")


@contextmanager
def _held(mode: int, refusal: str) -> Iterator[None]:
    with Path(settings.DATA_DIR, "serving.lock").open("a+") as file:
        if not locks.lock(file, mode | locks.LOCK_NB):
            raise CommandError(refusal)
        yield
