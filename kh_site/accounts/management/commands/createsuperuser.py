from typing import Any

from django.core.management import BaseCommand, CommandError


class Command(BaseCommand):
    """Django's own would use up an empty site's link on an account that is no Administrator."""

    help = "Not used here: `kh serve` prints a link that makes the first Administrator."

    def handle(self, **options: Any) -> None:
        raise CommandError(
            "This site has Administrators, not superusers. On an empty site, `kh serve` prints a "
            "link that makes the first. One who is locked out runs `kh reset-link NAME`."
        )
