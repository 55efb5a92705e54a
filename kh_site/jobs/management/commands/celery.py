from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Run Celery's worker or beat for this site, where only `kh` is on the PATH."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("program", choices=["worker", "beat"])

    def handle(self, *args: Any, program: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL first. Without it, `kh serve` runs the jobs itself.")
        from kh_site.celery import app

        app.start([program])
