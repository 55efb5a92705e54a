from datetime import timedelta

import pytest
from django.core.mail import send_mail

from kh_site.jobs.models import Job
from kh_site.jobs.tasks import forget_failed_jobs
from tests.support.jobs import run_jobs
from tests.support.servers import SmtpServer, words_of


@pytest.fixture
def smtp(db, mailbox, settings):
    with SmtpServer() as server:
        settings.MAIL_TRANSPORT = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


def send():
    return send_mail("Æthel’s key", "zzlink", None, ["a@example.com"], html_message="<p>zzhtml")


def test_mail_waits_for_a_job_and_leaves_no_row_behind(smtp):
    send()
    assert smtp.messages == []
    run_jobs()
    assert all(word in words_of(smtp.messages[0]) for word in ("Æthel’s key", "zzlink", "zzhtml"))
    assert not Job.objects.exists()


def test_a_site_with_no_mail_server_queues_none(db, mailbox, settings):
    settings.MAIL_IS_SET_UP = False
    assert send() == 0
    assert not Job.objects.exists()


def test_a_passing_refusal_is_tried_again(smtp):
    smtp.refusal = "451 Greylisted"
    send()
    run_jobs(may_fail=True)
    smtp.refusal = None
    run_jobs(after=timedelta(minutes=1))
    assert len(smtp.messages) == 1


def test_a_final_refusal_is_kept_briefly_and_never_quoted(smtp, caplog, travel):
    smtp.refusal = "550 We dislike zzlink"
    send()
    run_jobs(may_fail=True)
    assert Job.objects.failed().get().error == "The mail server refused the message (code 550)."
    assert "zzlink" not in "".join(r.getMessage() for r in caplog.records if "kh_site" in r.name)
    for days, left in [(2, 1), (2, 0)]:
        travel(days=days)
        forget_failed_jobs()
        assert Job.objects.count() == left
