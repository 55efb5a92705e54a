from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from kh_site.backups import reading
from kh_site.backups.manifest import Refused
from kh_site.backups.writing import back_up, dated_name


class Command(BaseCommand):
    help = "Write the database and the uploads to one file. The site may stay open."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or a folder, for a file named by date")

    def handle(self, *, file: str, **options: Any) -> None:
        path = Path(file).expanduser()
        if path.is_dir():
            path /= dated_name("backup")
        elif file.endswith("/") or not path.parent.is_dir():
            raise CommandError(f"There is no folder {path if file.endswith('/') else path.parent}.")
        if path.exists() and not _may_replace(path):
            raise CommandError(f"{path} exists and is not a backup. Choose another name.")
        try:
            manifest = back_up(path.resolve())
        except OSError as error:
            raise CommandError(f"No backup was written to {path}: {error}") from None
        for name in manifest.missing_uploads:
            self.stderr.write(f"The upload {name} is missing from storage, so it was left out.")
        self.stdout.write(f"Backed up {manifest.summary()} to {path}.")


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with reading.opened(path):
            return True
    except Refused:
        return path.stat().st_size == 0
