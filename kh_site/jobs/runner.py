"""Claims jobs and runs them. The Celery worker and the embedded threads both come here."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F
from django.utils.module_loading import import_string

from kh_site import clock
from kh_site.jobs.models import Job, JobQuerySet, Lane
from kh_site.jobs.outbox import GiveUp, Later, RetryableError

logger = logging.getLogger(__name__)

LONGEST_WAIT = timedelta(minutes=15)
#: Another's server gets a day to come back. Our own faults seldom mend by waiting.
MOST_ATTEMPTS = {Lane.QUICK: 10, Lane.MAIL: 104, Lane.WEBHOOK: 104, Lane.LONG: 3}


def drain(lane: Lane) -> None:
    while job := claim(lane):
        run(job)


def claim(lane: Lane) -> Job | None:
    """Take the lease of the job that has been due longest."""
    due = Job.objects.due
    while job := due().filter(lane=lane).order_by("run_at", "pk").first():
        # Of two workers that saw the same row, the update matches for one.
        unchanged = due().filter(pk=job.pk, lease=job.lease)
        if job.lease and job.attempts >= MOST_ATTEMPTS[lane]:
            unchanged.update(lease="", failed_at=clock.now(), error="Its worker kept stopping.")
            continue
        job.lease = secrets.token_hex(16)
        if unchanged.update(lease=job.lease, run_at=_lease_end(), attempts=F("attempts") + 1):
            job.attempts += 1
            return job
    return None


def run(job: Job) -> Exception | None:
    """Run a claimed job and record how it went. Returns its failure, if it had one."""
    try:
        with _lease_renewed(job):
            import_string(job.task)(**job.arguments)
    except Later as later:
        _held(job).update(lease="", run_at=later.moment, attempts=job.attempts - 1)
    except Exception as error:
        _record_failure(job, error)
        return error
    else:
        _held(job).delete()
    return None


def _record_failure(job: Job, error: Exception) -> None:
    # Any other message might quote a post or a reset link.
    is_expected = isinstance(error, RetryableError)
    cause = str(error) if is_expected else f"{type(error).__name__}. The server’s log has more."
    logger.warning(
        "%s, attempt %s: %s", job.task, job.attempts, cause, exc_info=None if is_expected else error
    )
    is_last = isinstance(error, GiveUp) or job.attempts >= MOST_ATTEMPTS[Lane(job.lane)]
    wait = min(settings.JOB_BACK_OFF_SECONDS * 2 ** (job.attempts - 1), LONGEST_WAIT.seconds)
    _held(job).update(
        lease="",
        error=cause[:300],
        run_at=clock.now() + timedelta(seconds=wait),
        failed_at=clock.now() if is_last else None,
    )


def _held(job: Job) -> JobQuerySet:
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def _lease_end() -> datetime:
    return clock.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(settings.JOB_LEASE_SECONDS / 4):
            try:
                _held(job).update(run_at=_lease_end())
            except DatabaseError:
                logger.warning("%s could not renew its lease.", job.task)
            finally:
                connection.close()

    threading.Thread(target=renew, name="jobs-lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()
