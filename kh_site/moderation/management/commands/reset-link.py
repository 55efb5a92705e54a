from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from kh_site import address
from kh_site.accounts.names import accounts_named
from kh_site.moderation.access import standing_accounts
from kh_site.moderation.writes import make_reset_path, turn_off_two_factor


class Command(BaseCommand):
    help = "Print a one-time link that sets a new password, for someone who is locked out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the account’s name")
        parser.add_argument(
            "--no-two-factor", action="store_true", help="also turn off two-factor sign-in"
        )

    def handle(self, *, name: str, no_two_factor: bool, **options: Any) -> None:
        account = (standing_accounts() & accounts_named(name)).first()
        if account is None:
            administrators = standing_accounts().filter(is_administrator=True)
            names = ", ".join(map(str, administrators)) or "none yet"
            raise CommandError(f"No account is called “{name}”. Administrators: {names}.")
        try:
            path = make_reset_path(actor=None, account=account)
        except ValidationError as refusal:
            raise CommandError(refusal.messages[0]) from refusal
        if no_two_factor:
            turn_off_two_factor(actor=None, account=account)
        site = address.last_served()
        self.stdout.write((site or settings.SITE_URL) + path)
        if not site:
            self.stderr.write(
                f"If you serve the site with --host or --port, change {settings.SITE_URL} to suit."
            )
