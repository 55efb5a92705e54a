"""Runs the outbox inside a test."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail

from kh_site import clock
from kh_site.jobs import runner
from kh_site.jobs.models import Job, Lane


def run_jobs(after=timedelta(), may_fail=False):
    """Run every job that is due `after` from now, and those they queue. A failure is raised."""
    with clock.set_to(clock.now() + after):
        while Job.objects.due().exists():
            for lane in Lane:
                while job := runner.claim(lane):
                    if (error := runner.run(job)) and not may_fail:
                        raise error


@pytest.fixture
def mailbox(settings):
    """A site with mail set up. What `run_jobs` delivers arrives in this list."""
    settings.MAIL_IS_SET_UP = True
    settings.EMAIL_BACKEND = "kh_site.jobs.mail.OutboxBackend"
    settings.MAIL_TRANSPORT = "django.core.mail.backends.locmem.EmailBackend"
    mail.outbox.clear()
    return mail.outbox


@pytest.fixture
def travel(monkeypatch):
    """`travel(days=2)` moves the site's clock on, and `travel(to=moment)` sets it."""

    def move(to=None, **span):
        moment = to or clock.now() + timedelta(**span)
        monkeypatch.setattr(clock, "_shift", moment - datetime.now(UTC))

    return move
