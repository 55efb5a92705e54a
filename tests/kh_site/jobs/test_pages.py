import pytest
from django.db import OperationalError, connection

from kh_site.jobs import runner
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.outbox import enqueue
from kh_site.jobs.schedules import queue_scheduled
from tests.kh_site.jobs import tasks
from tests.support.cast import make_user
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def page(db):
    enqueue(tasks.give_up.name)
    run_jobs(may_fail=True)
    return Tab(make_user("admin", is_administrator=True), "/administration/jobs/")


@pytest.mark.parametrize("button", ["Retry", "Retry all now"])
def test_a_failed_job_says_why_and_can_be_tried_again(page, button):
    assert "Give up It is hopeless." in page.text
    assert "No job has failed." in page.submit(button).text
    assert Job.objects.due().get().attempts == 0


def test_a_failed_job_can_be_discarded_but_not_once_it_runs_again(page):
    discard = page.fill("Discard")
    page.submit("Retry")
    job = runner.claim(Lane.QUICK)
    assert "already been dealt with" in page.send(*discard).text
    runner.run(job)
    assert "Discarded." in page.get("/administration/jobs/").submit("Discard").text
    assert not Job.objects.exists()


def health(client):
    response = client.get("/healthz")
    return response.status_code, response.json()


def test_health_reports_a_job_that_nobody_runs(db, client, travel):
    enqueue(tasks.note.name, {"word": "a"})
    assert health(client) == (200, {"database": "ok", "queue": "ok"})
    travel(minutes=6)
    assert health(client) == (503, {"database": "ok", "queue": "stalled"})


def test_health_reports_schedules_that_have_stopped(db, client, travel):
    queue_scheduled()
    run_jobs()
    assert health(client)[0] == 200
    travel(minutes=6)
    assert health(client)[1]["queue"] == "stalled"


def test_an_export_waiting_behind_another_is_no_stall(db, client, travel):
    for word in "ab":
        enqueue(tasks.note.name, {"word": word}, lane=Lane.LONG)
    travel(minutes=6)
    runner.claim(Lane.LONG)
    assert health(client)[0] == 200


def test_health_reports_a_database_that_does_not_answer(transactional_db, client):
    def refuse(*arguments):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        assert health(client) == (503, {"database": "down", "queue": "unknown"})


def test_health_reads_no_session(cast, client, django_assert_num_queries):
    client.force_login(cast.creator)
    with django_assert_num_queries(3):
        assert health(client)[0] == 200
    assert client.get("/").wsgi_request.user == cast.creator


def test_the_administrations_first_page_tells_of_a_job_in_trouble(page):
    assert "1 job has run into trouble." in page.get("/administration/").text
    page.follow("See why").submit("Discard")
    assert "trouble" not in page.get("/administration/").text


def test_an_administrator_can_send_a_test_mail_to_their_own_address(db, mailbox, settings):
    admin = make_user("admin", is_administrator=True)
    tab = Tab(admin, "/administration/").submit("Send me a test mail")
    run_jobs()
    assert [(mail.to, settings.SITE_URL in mail.body) for mail in mailbox] == [
        ([admin.email], True)
    ]
    admin.email = ""
    admin.save()
    assert "no e-mail address" in tab.get("/administration/").submit("Send me a test mail").text
    assert not Job.objects.exists()
