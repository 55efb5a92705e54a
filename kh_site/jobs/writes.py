"""What the Administrator may do to jobs. One that is running is left alone."""

from functools import partial

from django.db import transaction

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.models import JobQuerySet, Lane
from kh_site.jobs.waking import wake
from kh_site.moderation.access import require_administrator


@transaction.atomic
def retry_jobs(*, actor: User, jobs: JobQuerySet) -> int:
    require_administrator(actor)
    for lane in Lane:
        transaction.on_commit(partial(wake, lane))
    return jobs.troubled().update(failed_at=None, attempts=0, run_at=clock.now())


@transaction.atomic
def discard_jobs(*, actor: User, jobs: JobQuerySet) -> int:
    require_administrator(actor)
    return jobs.troubled().delete()[0]
