"""`kh land`: a whole Land to a file, and back."""

from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.management.base import BaseCommand, CommandError, CommandParser

from acts.difficulty.file_commands import land_at
from acts.land_files import writes
from acts.land_format.limits import Refused
from kh_site.accounts.models import User
from kh_site.backups.part_files import whole_or_nothing

SUMMED_UP = ("scenes", "posts", "characters", "pictures")


class Command(BaseCommand):
    help = "Export a whole Land as one file, or import such a file as a new Land."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        out = actions.add_parser("export", help="write all that the Land's keeper may read")
        out.add_argument("land", help="its name as its address has it")
        out.add_argument("file", type=Path, help="the ZIP to write")

        into = actions.add_parser("import", help="make a new Land, and print its path")
        into.add_argument("file", type=Path, help="a file that an export wrote")
        into.add_argument("--keeper", required=True, help="the account that will keep it")
        into.add_argument(
            "--claim",
            action="store_true",
            help="give that account the old keeper's posts, who is otherwise a guest like the rest",
        )

    def handle(self, *args: Any, action: str, file: Path, **options: Any) -> None:
        try:
            getattr(self, f"_{action}")(file, **options)
        except (Refused, PermissionDenied) as refusal:
            raise CommandError(str(refusal)) from refusal
        except OSError as error:
            raise CommandError(f"Could not {action} {file}: {error.strerror or error}.") from error

    def _export(self, path: Path, land: str, **_: Any) -> None:
        found = land_at(land.strip("/").removeprefix("lands/"))
        with whole_or_nothing(path) as file:
            exported = writes.export_land(actor=found.keeper, land=found, file=file)
        if remark := writes.remark_on(exported):
            self.stderr.write(remark)
        counts = (f"{name}: {exported.counts.get(name, 0):,}" for name in SUMMED_UP)
        self.stdout.write(f"Wrote {found} to {path} ({', '.join(counts)}). It holds every secret.")

    def _import(self, path: Path, keeper: str, claim: bool, **_: Any) -> None:
        user = User.objects.filter(username__iexact=keeper, is_active=True).first()
        if user is None:
            raise CommandError(f"No account that can sign in is called “{keeper}”.")
        with path.open("rb") as file:
            transfer = writes.import_land(actor=user, file=file, claims_keeper=claim)
        land = transfer.land
        assert land is not None
        if transfer.remark:
            self.stderr.write(transfer.remark)
        self.stdout.write(
            f"Imported {land} for {user}. Its guest writers ({land.guests.count():,}) can be "
            "invited from its Members page."
        )
        self.stdout.write(land.get_absolute_url())
