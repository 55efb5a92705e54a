"""Writing a file that appears complete or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.files import locks

SUFFIX = ".kh.part"
#: The second is how release 1.0 named them. A browser's .part file matches neither.
PATTERNS = (f".*{SUFFIX}", ".*.zip.????????.part")


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    _remove_abandoned(path.parent)
    file, part = _new_part(path)
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def _new_part(path: Path) -> tuple[IO[bytes], Path]:
    """Locked while it is open, which tells it from one whose writer was killed."""
    while True:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=SUFFIX)
        file = os.fdopen(handle, "w+b")
        with suppress(OSError):  # a file system without locks, where nothing is removed either
            locks.lock(file, locks.LOCK_EX)
        if Path(name).exists():  # another backup may have removed it before the lock
            return file, Path(name)
        file.close()


def _remove_abandoned(folder: Path) -> None:
    for part in [found for pattern in PATTERNS for found in folder.glob(pattern)]:
        with suppress(OSError), part.open("r+b") as file:
            if locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
                part.unlink()
