import ssl
from contextlib import ExitStack
from datetime import timedelta

import pytest
import trustme
from django.core.mail import send_mail
from django.test import override_settings

from kh_site.jobs.models import Job
from kh_site.jobs.tasks import forget_failed_jobs
from kh_site.settings import MAIL_TRANSPORT
from tests.support.jobs import run_jobs
from tests.support.servers import SmtpServer, words_of


@pytest.fixture
def serve(db, mailbox, settings):
    with ExitStack() as stack:

        def start(**options):
            server = stack.enter_context(SmtpServer(**options))
            settings.MAIL_TRANSPORT = MAIL_TRANSPORT
            settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
            return server

        yield start


@pytest.fixture
def smtp(serve):
    return serve()


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's side of TLS, with a certificate that the site trusts."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


def cause_of_waiting():
    send()
    run_jobs(may_fail=True)
    return Job.objects.pending().get().error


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


def test_a_server_that_is_slow_to_accept_gets_one_copy(smtp, settings):
    settings.EMAIL_TIMEOUT, smtp.seconds_to_accept = 2, 2.2
    send()
    run_jobs()
    assert (len(smtp.messages), Job.objects.count()) == (1, 0)


@pytest.mark.parametrize("when", ["refusal", "address_refusal"])
def test_a_daily_quota_is_waited_out(smtp, when):
    setattr(smtp, when, "550 5.4.5 Daily user sending limit exceeded.")
    assert "daily limit" in cause_of_waiting()
    setattr(smtp, when, None)
    run_jobs(after=timedelta(hours=20))
    assert len(smtp.messages) == 1


@pytest.mark.parametrize("password", ["plain words", "pässwörd ключ"])
@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
def test_any_password_signs_in_over_starttls(serve, tls, settings, password, without):
    smtp = serve(tls=tls, login=("host", password), auth_exclude_mechanism=[without])
    settings.EMAIL_USE_TLS, settings.EMAIL_HOST_USER = True, "host"
    settings.EMAIL_HOST_PASSWORD = password + "!"
    assert "refused the name and password" in cause_of_waiting()
    settings.EMAIL_HOST_PASSWORD = password
    run_jobs(after=timedelta(minutes=1))
    assert len(smtp.messages) == 1


def test_mail_goes_over_implicit_tls(serve, tls, settings):
    smtp, settings.EMAIL_USE_SSL = serve(ssl_context=tls), True
    send()
    run_jobs()
    assert len(smtp.messages) == 1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"EMAIL_USE_TLS": True}, "does not offer STARTTLS"),
        ({"EMAIL_USE_SSL": True}, "does not speak TLS"),
        ({"EMAIL_HOST_USER": "host", "EMAIL_HOST_PASSWORD": "x"}, "takes no name and password"),
    ],
)
def test_what_a_server_lacks_is_named_and_the_mail_waits(smtp, asked, cause):
    with override_settings(**asked):
        assert cause in cause_of_waiting()


def test_an_untrusted_certificate_is_named(serve, tls, settings, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    serve(tls=tls)
    settings.EMAIL_USE_TLS = True
    assert "certificate is not trusted" in cause_of_waiting()
