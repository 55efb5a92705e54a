"""`kh difficulty`: lists from the command line."""

import io
import json
import sys
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, transaction

from acts.difficulty import link_commands
from acts.difficulty.exchange import COLUMNS, Line, lines_in, rows_of
from acts.difficulty.importing import import_entries, one_for_each
from acts.difficulty.lists import start_list
from acts.difficulty.matching.index import Index
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.models import DifficultyList, Entry
from acts.difficulty.writes import home_list
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import MAX_BYTES, Refused
from kh_site.sharing.files.reading import Table, read_table
from kh_site.sharing.files.text import decode
from kh_site.sharing.files.writing import as_csv
from kh_site.sharing.models import NAME_LIMIT

FILE = "a CSV, XLSX or JSON file"
LAND = "the Land's name in its address, such as saltmere"


class Command(BaseCommand):
    help = "Check, try, import and export difficulty lists."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        check = actions.add_parser("check", help="print a file's entries as they are read, as CSV")
        check.add_argument("file", help=f"{FILE}, or - for standard input")

        trial = actions.add_parser(
            "suggest", help="suggest entries for each line of standard input"
        )
        trial.add_argument("file", help=FILE)
        trial.add_argument("--quantities", action="store_true", help="give each with its quantity")

        bring = actions.add_parser("import", help="add a file's entries to a Land, all or none")
        bring.add_argument("land", help=LAND)
        bring.add_argument("file", help=f"{FILE}, or - for standard input")
        bring.add_argument("--list", help="the list to import into, which is started if need be")
        bring.add_argument("--dry-run", action="store_true", help="only say what would be done")

        send = actions.add_parser("export", help="print a Land's entries as CSV")
        send.add_argument("land", help=LAND)
        send.add_argument("--list", help="only this list")

        link = actions.add_parser("link", help="print the link by which other sites follow a list")
        link.add_argument("land", help=LAND)
        link.add_argument("--list", help="this list, in place of the Land's first")
        link.add_argument("--revoke", action="store_true", help="end the link instead")

        follow = actions.add_parser("follow", help="follow a list on another site")
        follow.add_argument("land", help=LAND)
        follow.add_argument("url", help="its link, or the address of a JSON export")

        actions.add_parser("refresh", help="fetch every list and species that is followed, now")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        # Whatever the terminal's locale, a list's text must come out whole.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            getattr(self, f"_{action}")(**options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        except ValidationError as refusal:
            raise CommandError(" ".join(refusal.messages)) from refusal
        except DatabaseError as error:
            raise CommandError(f"The site's database could not be used: {error}") from error

    def _check(self, file: str, **_: Any) -> None:
        rulings = (line.ruling for line in self._lines(file))
        self.stdout.write(as_csv(COLUMNS, rows_of(rulings)), ending="")

    def _suggest(self, file: str, quantities: bool, **_: Any) -> None:
        if file == "-":
            raise CommandError("The orders come on standard input, so the list must be a file.")
        index = Index(dict(enumerate(line.ruling for line in self._lines(file))))
        # Line by line for someone typing, and whole for a file, which may be in UTF-16.
        for text in sys.stdin if sys.stdin.isatty() else [decode(sys.stdin.buffer.read())]:
            for order in io.StringIO(text, newline=None):
                found = [
                    {"situation": each.situation, "quantity": each.quantity}
                    if quantities
                    else each.situation
                    for each in suggest([index], order)
                ]
                self.stdout.write(json.dumps(found, ensure_ascii=False))

    def _import(self, land: str, file: str, dry_run: bool, **options: Any) -> None:
        table, name = self._table(file), " ".join((options["list"] or "").split())
        if len(name) > NAME_LIMIT:
            raise CommandError(f"A list's name has {NAME_LIMIT} characters at most.")
        with transaction.atomic():
            found = _land(land)
            into = _list(found, name) if name else home_list(found)
            into = into or start_list(actor=found.keeper, land=found, name=name)
            outcome = import_entries(
                actor=found.keeper, into=into, table=table, across_lists=not name
            )
            transaction.set_rollback(dry_run)
        self._remark(table)
        if dry_run:
            for sign, lines in (("+", outcome.added), ("~", outcome.changed)):
                for situation, details in lines:
                    self.stdout.write(f"{sign} {situation}: {'; '.join(details)}")
        self.stdout.write(f"{outcome}{' (dry run: nothing was saved)' if dry_run else ''}.")

    def _export(self, land: str, **options: Any) -> None:
        found, name = _land(land), options["list"]
        entries = Entry.objects.in_use().filter(land=found)
        if name:
            if not (chosen := _list(found, name)):
                names = ", ".join(f"“{each}”" for each in found.difficulty_lists.all()) or "none"
                raise CommandError(f"{found} has no list called “{name}”. It has: {names}.")
            entries = entries.filter(list=chosen)
        kept = sorted(one_for_each(entries).values(), key=lambda entry: entry.pk)
        if twins := len(entries) - len(kept):
            self.stderr.write(f"{twins} left out, as a situation is in two lists. Try --list.")
        self.stdout.write(as_csv(COLUMNS, rows_of(entry.ruling for entry in kept)), ending="")

    def _link(self, land: str, revoke: bool, **options: Any) -> None:
        found, name = _land(land), options["list"]
        if not (chosen := _list(found, name or "")) and name:
            raise CommandError(f"{found} has no list called “{name}”.")
        self.stdout.write(link_commands.link(found, chosen, revoke=revoke))

    def _follow(self, land: str, url: str, **_: Any) -> None:
        self.stdout.write(link_commands.follow(_land(land), url))

    def _refresh(self, **_: Any) -> None:
        for line in link_commands.refresh():
            self.stdout.write(line)

    def _table(self, name: str) -> Table:
        try:
            with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
                table = read_table(file.read(MAX_BYTES + 1), COLUMNS)
        except OSError as error:
            raise CommandError(f"{name} cannot be read: {error.strerror}.") from error
        return table

    def _lines(self, name: str) -> list[Line]:
        table = self._table(name)
        lines = lines_in(table)
        self._remark(table)
        return lines

    def _remark(self, table: Table) -> None:
        for remark in table.remarks:
            self.stderr.write(remark)


def _land(slug: str) -> Land:
    if land := Land.objects.filter(slug=slug.lower()).first():
        return land
    raise CommandError(f"There is no Land at /lands/{slug}/. Give its name as its address has it.")


def _list(land: Land, name: str) -> DifficultyList | None:
    lists = land.difficulty_lists.all()
    return next((each for each in lists if each.name.casefold() == name.casefold()), None)
