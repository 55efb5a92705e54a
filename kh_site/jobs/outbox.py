"""How work is put off: a row written in the same transaction as its cause.

A task may run twice, if its worker dies between the work and the row's removal.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from kh_site import clock
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.waking import wake

__all__ = ["GiveUp", "Lane", "Later", "RetryableError", "enqueue", "is_pending"]


class RetryableError(Exception):
    """A failure worth another try. Its message is shown to the Administrator."""


class GiveUp(RetryableError):
    """A failure that waiting will not mend."""


class Later(Exception):
    """Not a failure: run again at `moment`. Jobs put off to one moment keep their order."""

    def __init__(self, moment: datetime) -> None:
        self.moment = moment


def enqueue(
    task: str,
    arguments: Mapping[str, object] | None = None,
    *,
    lane: Lane = Lane.QUICK,
    delay: timedelta = timedelta(),
    key: str = "",
) -> None:
    """Have the Celery task at the dotted path `task` called with JSON keyword `arguments`."""
    if key and Job.objects.pending().filter(key=key, lease="").exists():
        return
    run_at = clock.now() + delay
    Job.objects.create(
        task=task, arguments=dict(arguments or {}), lane=lane, key=key, run_at=run_at
    )
    if not delay:
        transaction.on_commit(partial(wake, lane))


def is_pending(key: str) -> bool:
    """Whether a job with this key is waiting or running, and so neither done nor failed."""
    return Job.objects.pending().filter(key=key).exists()
