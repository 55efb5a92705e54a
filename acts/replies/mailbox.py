"""Fetches replies over IMAP. One is marked as seen only once it has been dealt with."""

import imaplib
import logging
import ssl
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from django.db import DatabaseError

from acts.replies.message import SIZE_LIMIT, UnreadableMail, read_mail
from acts.replies.receiving import receive
from kh_site.jobs.addresses import Mailbox
from kh_site.jobs.outbox import RetryableError
from kh_site.memory import large_work

logger = logging.getLogger(__name__)

#: Outgoing mail waits meanwhile, so the rest are left for the next look.
FETCHED_AT_ONCE = 50
TIMEOUT_SECONDS = 20
#: In bytes. Reading one may take a hundred times as much.
LARGE_MAIL = 100_000


def fetch(mailbox: Mailbox) -> Counter[str]:
    """How many mails met each outcome."""
    outcomes: Counter[str] = Counter()
    with _opened(mailbox) as client:
        unseen = _answer(client.uid("SEARCH", "UNSEEN"))[0] or b""
        for uid in unseen.decode().split()[:FETCHED_AT_ONCE]:
            found = _answer(client.uid("FETCH", uid, f"(BODY.PEEK[]<0.{SIZE_LIMIT + 1}>)"))
            # Another reader of the mailbox may have removed it since the search.
            for _, raw in (one for one in found if isinstance(one, tuple)):
                outcome, is_read = _deal_with(raw)
                outcomes[outcome] += 1
                flags = r"(\Seen)" if is_read else r"(\Seen \Flagged)"
                _answer(client.uid("STORE", uid, "+FLAGS.SILENT", flags))
    return outcomes


def _deal_with(raw: bytes) -> tuple[str, bool]:
    try:
        with large_work("mail") if len(raw) > LARGE_MAIL else nullcontext():
            return receive(read_mail(raw)), True
    except DatabaseError:
        raise
    except Exception as error:  # one odd mail must not hold up those after it
        cause = str(error) if isinstance(error, UnreadableMail) else type(error).__name__
        logger.warning("A mail could not be read, and is flagged in the mailbox: %s", cause)
        return "Flagged in the mailbox: it could not be read.", False


@contextmanager
def _opened(mailbox: Mailbox) -> Iterator[imaplib.IMAP4]:
    # Without a context of ours, imaplib checks no certificate.
    trust, address = ssl.create_default_context(), (mailbox.host, mailbox.port)
    try:
        client = (
            imaplib.IMAP4_SSL(*address, ssl_context=trust, timeout=TIMEOUT_SECONDS)
            if mailbox.ssl
            else imaplib.IMAP4(*address, timeout=TIMEOUT_SECONDS)
        )
        try:
            if mailbox.starttls:
                _start_tls(client, trust)
            _sign_in(client, mailbox)
            if client.select(f'"{mailbox.folder}"')[0] != "OK":
                raise RetryableError(f"The mailbox has no folder called {mailbox.folder}.")
            yield client
        finally:
            with suppress(OSError, imaplib.IMAP4.error):
                client.logout()
    except ssl.SSLCertVerificationError as error:
        cause = f"The IMAP server’s certificate is not trusted: {error.verify_message}."
        raise RetryableError(cause) from None
    except (OSError, imaplib.IMAP4.error) as error:
        cause = f"The server in IMAP_URL could not be reached ({type(error).__name__})."
        raise RetryableError(cause) from None


def _start_tls(client: imaplib.IMAP4, trust: ssl.SSLContext) -> None:
    if "STARTTLS" not in client.capabilities:
        raise RetryableError(
            "The IMAP server does not offer STARTTLS. In IMAP_URL, use imaps://, "
            "or add ?tls=false to read in the clear."
        )
    client.starttls(trust)


def _sign_in(client: imaplib.IMAP4, mailbox: Mailbox) -> None:
    try:
        if "AUTH=PLAIN" in client.capabilities:  # which takes a password in any letters
            client.authenticate("PLAIN", lambda _: f"\0{mailbox.user}\0{mailbox.password}".encode())
        else:
            client.login(mailbox.user, mailbox.password)
    except (imaplib.IMAP4.error, UnicodeError):
        raise RetryableError("The server refused the name and password in IMAP_URL.") from None


def _answer(reply: tuple[str, list[Any]]) -> list[Any]:
    if reply[0] != "OK":
        raise RetryableError("The IMAP server refused to give or to mark a mail.")
    return reply[1]
