from typing import Any

from django.core.management.base import BaseCommand

from acts.search.index import rebuild


class Command(BaseCommand):
    help = "Build the search index afresh. The site can stay open meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Indexed {rebuild():,} posts.")
