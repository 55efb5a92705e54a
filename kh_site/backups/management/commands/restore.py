from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from kh_site.backups import reading
from kh_site.backups.restoring import restore


class Command(BaseCommand):
    help = "Check a backup, then restore it into this site's database, of either kind."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument(
            "--replace", "--force", action="store_true", help="overwrite a site that has accounts"
        )
        parser.add_argument("--check", action="store_true", help="only check the file")

    def handle(self, *, file: str, replace: bool, check: bool, **options: Any) -> None:
        path = Path(file).expanduser()
        if check:
            with reading.opened(path) as backup:
                backup.check()
            verdict, manifest = "The backup is sound:", backup.manifest
        else:
            verdict, manifest = "Restored", restore(path, replace=replace, say=self.stdout.write)
        when = manifest.made_at[:16].replace("T", " ")
        self.stdout.write(f"{verdict} {manifest.summary()}, as of {when} UTC.")
