"""Django's SMTP backend, made to suit real mail servers."""

import smtplib
from base64 import b64encode
from typing import Any

from django.core.mail.backends import smtp

from kh_site.jobs.outbox import RetryableError

#: What RFC 5321 allows a server for accepting a message. Giving up sooner sends it twice.
ACCEPTING_SECONDS = 600


class _Client(smtplib.SMTP):
    def starttls(self, *args: Any, **options: Any) -> tuple[int, bytes]:
        try:
            return super().starttls(*args, **options)
        except smtplib.SMTPNotSupportedError:
            raise RetryableError(
                "The mail server does not offer STARTTLS. In EMAIL_URL, use smtps://, "
                "or add ?tls=false to send in the clear."
            ) from None

    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        self.ehlo_or_helo_if_needed()
        offered = set(self.esmtp_features.get("auth", "").upper().split())
        if (user + password).isascii() and offered & {"CRAM-MD5", "PLAIN", "LOGIN"}:
            return super().login(user, password, **options)
        # smtplib sends only ASCII, where these two mechanisms take UTF-8.
        if "PLAIN" in offered:
            code, reply = self.docmd("AUTH PLAIN", _base64(f"\0{user}\0{password}"))
        elif "LOGIN" in offered:
            code, reply = self.docmd("AUTH LOGIN")
            for answer in (user, password):
                code, reply = self.docmd(_base64(answer)) if code == 334 else (code, reply)
        else:
            raise RetryableError(
                "The mail server takes no name and password here. In EMAIL_URL, check the port "
                "and the encryption, or leave them out."
            )
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply

    def data(self, msg: Any) -> tuple[int, bytes]:
        assert self.sock is not None
        self.sock.settimeout(ACCEPTING_SECONDS)
        answer = super().data(msg)
        self.sock.settimeout(self.timeout)
        return answer


class _SslClient(_Client, smtplib.SMTP_SSL):
    pass


class SmtpBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _SslClient if self.use_ssl else _Client


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()
