"""What a Land's pace means in time."""

from datetime import timedelta
from math import ceil

from kh_site.lands.models import Land

NUDGE_GAP = timedelta(days=1)


def patience(land: Land) -> timedelta:
    """One turn, rounded up to whole days. At five turns a week, that is two."""
    return timedelta(days=ceil(7 / max(land.turns_per_week, 1)))


def quiet_after(land: Land) -> timedelta:
    return 2 * patience(land)
