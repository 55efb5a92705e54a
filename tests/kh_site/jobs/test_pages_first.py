import time

import pytest
from django.db import transaction

from kh_site.accounts.models import User
from kh_site.jobs import pages_first
from kh_site.jobs.pages_first import after_pages, page_waiting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def work(monkeypatch):
    """`work(seconds)` uses that much of the processor, makes a query, and gives its pause."""
    used, pauses = [0.0], []
    event = pages_first._no_page_waits
    monkeypatch.setattr(time, "thread_time", lambda: used[0])
    monkeypatch.setattr(event, "wait", lambda most: pauses.append(0 if event.is_set() else most))

    def work(seconds):
        used[0] += seconds
        pauses.clear()
        assert User.objects.count() == 0
        return sum(pauses)

    return work


def test_a_job_pauses_only_while_a_page_waits_and_keeps_a_tenth_of_the_time(work):
    with after_pages():
        assert work(0.1) == 0
        with page_waiting():
            with page_waiting():
                assert work(0.1) == pytest.approx(0.9)
            assert work(0.02) == pytest.approx(0.18)
            assert work(60) == pages_first.LONGEST_PAUSE
        assert work(0.1) == 0
    with page_waiting():
        assert work(0.1) == 0


def test_a_job_never_pauses_with_the_write_lock(work):
    with after_pages(), page_waiting():
        with transaction.atomic():
            assert work(0.1) == 0
        assert work(0) == pytest.approx(0.9)
