"""Mail leaves through the outbox, so that no page waits for a mail server or fails with it."""

import smtplib
import ssl
from collections.abc import Sequence
from email.utils import make_msgid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from kh_site.jobs.outbox import GiveUp, Lane, RetryableError, enqueue

FIELDS = ("subject", "body", "from_email", "to", "cc", "bcc", "reply_to")


class OutboxBackend(BaseEmailBackend):
    """Queues every message. On a site with no mail server, it drops them."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        if not settings.MAIL_IS_SET_UP:
            return 0
        for message in email_messages:
            task = "kh_site.jobs.tasks.send_account_mail"
            enqueue(task, {"message": pack(message)}, lane=Lane.MAIL)
        return len(email_messages)


def mail_domain() -> str:
    return str(urlsplit(settings.SITE_URL).hostname)


def pack(message: EmailMessage) -> dict[str, Any]:
    if message.attachments:
        raise ValueError("Queued mail carries no attachments. Send a link instead.")
    return {
        **{name: getattr(message, name) for name in FIELDS},
        "subject": " ".join(str(message.subject).split()),
        # Fixed now, so that a copy sent after a crash is known for a copy.
        "headers": {"Message-ID": make_msgid(domain=mail_domain()), **message.extra_headers},
        "alternatives": list(getattr(message, "alternatives", [])),
        "subtype": message.content_subtype,
    }


def unpack(packed: dict[str, Any]) -> EmailMessage:
    message = EmailMultiAlternatives(**{name: packed[name] for name in FIELDS})
    message.extra_headers, message.content_subtype = packed["headers"], packed["subtype"]
    for content, kind in packed["alternatives"]:
        message.attach_alternative(content, kind)
    return message


def deliver(message: EmailMessage) -> None:
    """Hand a message to the mail server now. Only a job may call this.

    Of a refusal only the code is kept, since a server may quote the message back.
    """
    if not settings.MAIL_IS_SET_UP:
        raise GiveUp("This site has no mail server. Set EMAIL_URL.")
    try:
        get_connection(settings.MAIL_TRANSPORT).send_messages([message])
    except smtplib.SMTPAuthenticationError:
        raise RetryableError(
            "The mail server refused the name and password in EMAIL_URL."
        ) from None
    except smtplib.SMTPRecipientsRefused as error:
        raise _refusal("the address", *min(error.recipients.values())) from None
    except smtplib.SMTPDataError as error:
        raise _refusal("the message", error.smtp_code, error.smtp_error) from None
    except smtplib.SMTPResponseException as error:
        # These are faults of the set-up, so the message waits while they are mended.
        what = "the sender" if isinstance(error, smtplib.SMTPSenderRefused) else "the connection"
        raise RetryableError(*_refusal(what, error.smtp_code, error.smtp_error).args) from None
    except ssl.SSLCertVerificationError as error:
        cause = f"The mail server’s certificate is not trusted: {error.verify_message}."
        raise RetryableError(cause) from None
    except ssl.SSLError:
        cause = "The mail server does not speak TLS in that way. Check the port in EMAIL_URL."
        raise RetryableError(cause) from None
    except OSError as error:
        cause = f"The mail server could not be reached ({type(error).__name__})."
        raise RetryableError(cause) from None
    except ValueError:
        raise GiveUp("An address or a header of the message is malformed.") from None


def _refusal(what: str, code: int, reply: bytes | str) -> RetryableError:
    # Gmail gives its daily quota a code that would mean "never".
    if isinstance(reply, bytes) and reply.startswith(b"5.4.5 "):
        return RetryableError(f"The mail server’s daily limit is reached (code {code} 5.4.5).")
    kind = GiveUp if code >= 500 else RetryableError
    return kind(f"The mail server refused {what} (code {code}).")
