import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from acts.replies.cutting import cut_reply
from acts.replies.mailbox import fetch
from acts.replies.message import SIZE_LIMIT, Mail, UnreadableMail, read_mail
from acts.replies.receiving import receive
from kh_site.jobs.outbox import RetryableError

#: From sysexits.h. A mail server bounces the mail at the first, and tries again at the second.
BAD_MAIL, TRY_LATER = 65, 75


class Command(BaseCommand):
    help = "Takes replies that came by mail."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        piped = actions.add_parser("receive", help="read one mail from standard input")
        piped.add_argument(
            "--check", action="store_true", help="only print the words that it would post"
        )
        actions.add_parser("fetch", help="look in the mailbox of IMAP_URL now")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "fetch":
            self._fetch()
        elif options["check"]:
            self._check(_piped())
        else:
            self._receive(_piped())

    def _fetch(self) -> None:
        if settings.MAILBOX is None:
            raise CommandError("Set IMAP_URL first.")
        try:
            outcomes = fetch(settings.MAILBOX)
        except RetryableError as trouble:
            raise CommandError(str(trouble)) from None
        lines = [f"{count} × {outcome}" for outcome, count in outcomes.items()]
        self.stdout.write("\n".join(lines) or "No new mail.")

    def _check(self, mail: Mail) -> None:
        cut = cut_reply(mail.text)
        if doubt := "It was sent automatically." * mail.is_automatic or mail.doubt or cut.doubt:
            raise CommandError(f"Nothing would be posted. {doubt}")
        self.stdout.write(cut.words)

    def _receive(self, mail: Mail) -> None:
        try:
            self.stdout.write(receive(mail))
        except DatabaseError as error:
            cause = f"The site’s database cannot be used at present ({type(error).__name__})."
            raise CommandError(cause, returncode=TRY_LATER) from None


def _piped() -> Mail:
    try:
        return read_mail(sys.stdin.buffer.read(SIZE_LIMIT + 1))
    except UnreadableMail as error:
        raise CommandError(f"That mail cannot be read. {error}", returncode=BAD_MAIL) from None
