import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery import Task
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils.module_loading import import_string

from kh_site import clock
from kh_site.jobs import runner
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.outbox import enqueue, is_pending
from kh_site.jobs.schedules import queue_scheduled
from kh_site.settings import SCHEDULE
from tests.kh_site.jobs import tasks
from tests.support.jobs import run_jobs
from tests.support.site import KH, clean_environment

NOTE, FAIL = tasks.note.name, tasks.fail.name


@pytest.fixture
def done():
    tasks.done.clear()
    return tasks.done


def in_threads(work, count=4):
    def run(_):
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(run, range(count)))


def test_a_job_stands_or_falls_with_its_cause(db, done):
    with transaction.atomic():
        enqueue(NOTE, {"word": "undone"})
        transaction.set_rollback(True)
    enqueue(NOTE, {"word": "kept"})
    run_jobs()
    assert done == ["kept"]
    assert not Job.objects.exists()


def test_a_delayed_job_waits_for_its_time(db, done):
    enqueue(NOTE, {"word": "later"}, delay=timedelta(minutes=5))
    run_jobs(after=timedelta(minutes=4))
    assert done == []
    run_jobs(after=timedelta(minutes=6))
    assert done == ["later"]


def test_a_key_spares_a_twin_only_until_the_first_has_started(db):
    enqueue(NOTE, {"word": "a"}, key="k")
    enqueue(NOTE, {"word": "a"}, key="k")
    assert Job.objects.count() == 1
    runner.claim(Lane.QUICK)
    enqueue(NOTE, {"word": "a"}, key="k")
    assert Job.objects.count() == 2


def test_a_failing_job_backs_off_and_is_given_up_without_its_words(db, travel):
    enqueue(FAIL, {"word": "zzsecret"}, key="k")
    waits = []
    while is_pending("k"):
        run_jobs(may_fail=True)
        job = Job.objects.get()
        waits.append(round((job.run_at - clock.now()).total_seconds() / 5) * 5)
        travel(hours=1)
    assert waits == [5, 10, 20, 40, 80, 160, 320, 640, 900, 900]
    assert job.error.startswith("RuntimeError")
    assert "zzsecret" not in job.error


def test_a_task_may_give_up_at_once_or_ask_for_later_at_no_cost(db):
    enqueue(tasks.give_up.name)
    enqueue(tasks.put_off.name)
    run_jobs(may_fail=True)
    assert Job.objects.failed().get().error == "It is hopeless."
    assert Job.objects.pending().get().attempts == 0


def test_a_lapsed_lease_passes_on_and_its_old_holder_changes_nothing(db, travel):
    enqueue(FAIL)
    first = runner.claim(Lane.QUICK)
    assert runner.claim(Lane.QUICK) is None
    travel(seconds=31)
    second = runner.claim(Lane.QUICK)
    runner.run(first)
    assert Job.objects.values_list("lease", "error").get() == (second.lease, "")


def test_a_job_that_keeps_killing_its_worker_is_given_up(db, travel):
    enqueue(NOTE, {"word": "huge"}, lane=Lane.LONG)
    claims = 0
    while runner.claim(Lane.LONG):
        claims += 1
        travel(minutes=1)
    assert (claims, Job.objects.failed().count()) == (3, 1)


def test_a_long_job_renews_its_lease(transactional_db, settings):
    settings.JOB_LEASE_SECONDS = 0.2
    enqueue(tasks.outlast_its_lease.name, lane=Lane.LONG)
    assert runner.run(runner.claim(Lane.LONG)) is None
    assert not Job.objects.exists()


def test_racing_workers_run_each_job_and_queue_each_schedule_once(transactional_db, done, travel):
    for word in range(30):
        enqueue(NOTE, {"word": word})
    in_threads(lambda: runner.drain(Lane.QUICK))
    assert sorted(done) == list(range(30))
    for _ in range(2):
        in_threads(queue_scheduled)
        assert sorted(Job.objects.values_list("task", flat=True)) == sorted(SCHEDULE)
        Job.objects.all().delete()
        travel(days=2)


def test_every_schedule_is_a_celery_task_that_runs_and_then_rests(db, travel):
    assert all(isinstance(import_string(name), Task) for name in SCHEDULE)
    queue_scheduled()
    run_jobs()
    travel(minutes=2)
    queue_scheduled()
    due = sorted(job.title for job in Job.objects.all())
    assert due == ["Check for unread text", "Look for replies", "Queue digests"]


def test_a_worker_with_no_redis_says_what_to_set():
    with pytest.raises(CommandError, match="REDIS_URL"):
        call_command("celery", "worker")


def test_serving_pages_does_not_import_celery(tmp_path):
    code = "import sys, kh_site.urls, kh_site.jobs.embedded; print('celery' in sys.modules)"
    said = subprocess.check_output(
        [*KH, "shell", "--verbosity=0", "--command", code],
        env=clean_environment(KH_DATA_DIR=tmp_path),
        text=True,
    )
    assert said.strip() == "False"
