"""Against a real Dovecot and SMTP server."""

import signal
import subprocess
from dataclasses import replace

import pytest
import trustme

from acts import replies
from acts.replies.mailbox import fetch
from acts.scenes.models import Passage
from kh_site.jobs.addresses import read_imap_url
from kh_site.jobs.outbox import RetryableError
from tests.support.cast import make_cast
from tests.support.locks import watch_memory
from tests.support.mail_programs import PROGRAMS, part_of, reply
from tests.support.servers import ImapServer

#: Fetches mail, and is killed just as it would call one function.
KILLED = """
import imaplib, os, signal
from django.conf import settings
from acts.replies import mailbox, receiving

def kill(*args, **options):
    os.kill(os.getpid(), signal.SIGKILL)

def after(function):
    return lambda *args, **options: (function(*args, **options), kill())

{moment}
mailbox.fetch(settings.MAILBOX)
"""
MOMENTS = [
    "mailbox.receive = kill",
    "receiving.submit_order = after(receiving.submit_order)",
    "mailbox.receive = after(mailbox.receive)",
]


@pytest.fixture
def imap():
    with ImapServer() as server:
        yield server


def test_a_player_who_never_opens_the_site_plays_three_turns(machinery, imap):
    cast, smtp = make_cast(), machinery.smtp
    machinery.site.environment["IMAP_URL"] = imap.url
    machinery.start()
    # The scene's own mail goes first. Two that fall due together may be sent by two processes.
    machinery.settle(minutes=6)
    for turn, program in enumerate(PROGRAMS):
        cast.order(cast.bram, f"Bram, turn {turn}.")
        secret = f"[private=Isolde]The abbot {turn}.[/private]"
        cast.result(f"Result {turn}, {secret} and on.\n\n{secret}", cast.scene.orders.waiting())
        machinery.settle(minutes=6)
        [mail] = smtp.to(cast.player1)[1 + turn :]
        for words in (f"Bram, turn {turn}.", f"The abbot {turn}."):
            assert words in part_of(mail, "plain")
        imap.deliver(reply(mail, "I am away.", Auto_Submitted="auto-replied"))
        imap.deliver(raw := reply(mail, f"Þórunn’s friend acts, turn {turn}.", program))
        imap.deliver(raw)
        machinery.settle()
        assert imap.count() == 0
    sent = Passage.objects.filter(post__author=cast.player1).values_list("text", flat=True)
    assert list(sent) == [f"Þórunn’s friend acts, turn {turn}." for turn in range(3)]
    assert "abbot" not in machinery.logs


@pytest.mark.parametrize("machinery", ["embedded"], indirect=True)
def test_a_kill_between_fetching_and_posting_loses_and_doubles_nothing(machinery, imap):
    cast, site = make_cast(), machinery.site
    site.environment["IMAP_URL"] = imap.url
    machinery.start()
    machinery.settle(minutes=6)
    machinery.kill()
    mail = machinery.smtp.to(cast.player1)[-1]
    imap.deliver(reply(mail, "She jumps."))
    posted = []
    for moment in MOMENTS:
        done = site.run("shell", "--command", KILLED.format(moment=moment))
        assert (done.returncode, imap.count()) == (-signal.SIGKILL, 1), done.stderr
        posted.append(cast.scene.orders.count())
    # Later than an order with the same words would be taken for a double click.
    machinery.travel(hours=1)
    assert "received before" in site.kh("mail", "fetch")
    assert (posted, cast.scene.orders.count(), imap.count()) == ([0, 0, 1], 1, 0)

    piped = subprocess.run(
        [*site.command, "mail", "receive"],
        input=reply(mail, "She lands."),
        env=site.environment,
        capture_output=True,
        check=True,
    )
    assert (piped.stdout.strip(), cast.scene.orders.count()) == (b"Posted.", 2)


def test_a_mail_that_cannot_be_read_is_flagged_and_holds_up_no_other(db, imap):
    imap.deliver(b"Content-Type: text/html\r\n\r\n" + b"<div>" * 5_000)
    imap.deliver(b"From: a@example.com\r\n\r\nHello.")
    assert sorted(fetch(read_imap_url(imap.url)).values()) == [1, 1]
    assert (imap.count(), imap.count("FLAGGED")) == (0, 1)


def test_on_a_small_machine_a_large_mail_is_read_beside_no_other_large_work(db, imap, monkeypatch):
    reads = watch_memory(monkeypatch, replies.mailbox, "read_mail")
    for lines in (1, 20_000):
        imap.deliver(b"From: a@example.com\r\n\r\n" + b"Hello.\r\n" * lines)
    fetch(read_imap_url(imap.url))
    assert reads == ["beside", "alone"]


def test_a_fault_of_the_set_up_is_named(db, imap):
    mailbox = read_imap_url(imap.url)
    for wrong, cause in [
        ({"password": "other"}, "refused the name and password"),
        ({"folder": "Replies"}, "no folder called Replies"),
        ({"starttls": True}, "does not offer STARTTLS"),
        ({"ssl": True}, "could not be reached"),
    ]:
        with pytest.raises(RetryableError, match=cause):
            fetch(replace(mailbox, **wrong))


def test_the_servers_certificate_is_checked(db, monkeypatch, tmp_path):
    authority = trustme.CA()
    with ImapServer(authority.issue_cert("127.0.0.1")) as imap:
        mailbox = read_imap_url(f"{imap.url}?tls=true")
        with pytest.raises(RetryableError, match="certificate is not trusted"):
            fetch(mailbox)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert not fetch(mailbox)
