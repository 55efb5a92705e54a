"""The site's one clock, so that the demo can be played in the past by the real write functions."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

_shift = timedelta()


def now() -> datetime:
    return datetime.now(UTC) + _shift


@contextmanager
def set_to(moment: datetime) -> Iterator[None]:
    """Run the clock from `moment`, for the whole process."""
    global _shift
    before, _shift = _shift, moment - datetime.now(UTC)
    try:
        yield
    finally:
        _shift = before
