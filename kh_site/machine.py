"""The cores and the memory that this machine, or its container, allows the site."""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path

BYTES_FOR_A_WORKER = 500 * 2**20
#: SQLite has one writer, and PostgreSQL allows 100 connections unless told otherwise.
MOST_WORKERS = 4


def usual_workers(root: Path = Path("/")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allowed = [MOST_WORKERS, cores or 1, memory_allowed(root) // BYTES_FOR_A_WORKER]
    for group in _control_groups(root):
        share = _numbers(group / "cpu.max") or [
            *_numbers(group / "cpu.cfs_quota_us"),
            *_numbers(group / "cpu.cfs_period_us"),
        ]
        if len(share) == 2:
            allowed.append(ceil(share[0] / share[1]))
    return max(1, min(allowed))


def memory_allowed(root: Path = Path("/")) -> int:
    allowed = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _control_groups(root):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            allowed += _numbers(group / name)
    return min(allowed)


def is_small() -> bool:
    return memory_allowed() < 2 * BYTES_FOR_A_WORKER


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders in which a container or systemd may have limited this process."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            own = Path(name.lstrip("/"))
            for group in (own, *own.parents):
                yield root / "sys/fs/cgroup" / controllers / group


def _numbers(file: Path) -> list[int]:
    """No limit is written as "max" or -1, and is left out."""
    try:
        return [int(word) for word in file.read_text().split() if word.isdecimal()]
    except OSError:
        return []
