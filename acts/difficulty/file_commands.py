"""`kh difficulty check`, `import` and `export`: lists to and from files."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from acts.difficulty.exchange import COLUMNS, Line, lines_in, rows_of
from acts.difficulty.exporting import export_of
from acts.difficulty.importing import import_entries
from acts.difficulty.models import DifficultyList, Entry
from acts.difficulty.tables.arranging import Arranged, Choice, Choices, arrange
from acts.difficulty.tables.layout import EACH, column_called
from acts.difficulty.writes import home_list_or_unsaved
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import MAX_BYTES, Refused
from kh_site.sharing.files.reading import read_source
from kh_site.sharing.files.writing import as_csv
from kh_site.sharing.models import NAME_LIMIT

FILE = "a CSV, XLSX, JSON, Markdown or HTML file"
LAND = "the Land's name in its address, such as saltmere"


def add_file_actions(actions: Any) -> None:
    check = actions.add_parser("check", help="print a file's entries as they are read, as CSV")
    check.add_argument("file", help=f"{FILE}, or - for standard input")
    _add_reading_flags(check)

    bring = actions.add_parser("import", help="add a file's entries to a Land, all or none")
    bring.add_argument("land", help=LAND)
    bring.add_argument("file", help=f"{FILE}, or - for standard input")
    bring.add_argument("--list", help="the list to import into, which is started if need be")
    bring.add_argument("--dry-run", action="store_true", help="only say what would be done")
    bring.add_argument("--keep-mine", action="store_true", help="change no entry that is in use")
    _add_reading_flags(bring)

    send = actions.add_parser("export", help="print a Land's entries as CSV")
    send.add_argument("land", help=LAND)
    send.add_argument("--list", help="only this list")
    send.add_argument("--held-back", action="store_true", help="with the entries held back")


def _add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--modifier-column", metavar="COLUMN", help=f"its heading or letter, or “{EACH}”")
    add("--situation-column", metavar="COLUMN", help="its heading or letter")
    add("--turn-signs", action="store_true", help="for a table in which a plus is harder")
    add("--leave-out-unread", action="store_true", help="go on without rows that cannot be read")


class FileActions(BaseCommand):
    def _check(self, file: str, **options: Any) -> None:
        lines = self._lines(file, options)
        self.stdout.write(as_csv(COLUMNS, rows_of(line.ruling for line in lines)), ending="")

    def _import(self, land: str, file: str, dry_run: bool, **options: Any) -> None:
        table, name = _table(file, options), " ".join((options["list"] or "").split())
        if len(name) > NAME_LIMIT:
            raise CommandError(f"A list's name has {NAME_LIMIT} characters at most.")
        found = land_at(land)
        into = list_called(found, name) if name else home_list_or_unsaved(found)
        outcome = import_entries(
            actor=found.keeper,
            into=into or DifficultyList(land=found, name=name),
            table=table,
            for_real=not dry_run,
            across_lists=not name,
            replacing=() if options["keep_mine"] else None,
        )
        self._remark(table)
        if dry_run:
            for sign, lines in (("+", outcome.added), ("~", outcome.changed)):
                for situation, details in lines:
                    self.stdout.write(f"{sign} {situation}: {'; '.join(details)}")
        elif not name:
            for where in dict.fromkeys(details[0] for _, details in outcome.changed):
                self.stderr.write(f"{where}, entries are changed.")
        self.stdout.write(f"{outcome}{' (dry run: nothing was saved)' if dry_run else ''}.")

    def _export(self, land: str, held_back: bool, **options: Any) -> None:
        found, name = land_at(land), options["list"]
        entries = Entry.objects.in_use().filter(land=found).prefetch_related("list")
        if name:
            if not (chosen := list_called(found, name)):
                names = ", ".join(f"“{each}”" for each in found.difficulty_lists.all()) or "none"
                raise CommandError(f"{found} has no list called “{name}”. It has: {names}.")
            entries = entries.filter(list=chosen)
        file = export_of(entries, with_held=held_back)
        if file.held_left_out:
            self.stderr.write(f"{file.held_left_out} held back, and left out. Try --held-back.")
        self.stdout.write(as_csv(file.columns, file.rows), ending="")

    def _lines(self, name: str, options: dict[str, Any] | None = None) -> list[Line]:
        table = _table(name, options or {})
        lines = lines_in(table, by_list=True)
        self._remark(table)
        return lines

    def _remark(self, table: Arranged) -> None:
        for remark in table.remarks:
            self.stderr.write(remark)
        for each in table.sections:
            if each.columns_read:
                self.stderr.write(f"{each.name} {each.columns_read}".strip())
            if each.warning and not each.choice.is_turned:
                words = f"{each.name} {each.warning}".strip()
                self.stderr.write(f"Warning: {words} To turn the signs, give --turn-signs.")


def _table(name: str, options: dict[str, Any]) -> Arranged:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            source = read_source(file.read(MAX_BYTES + 1), COLUMNS)
    except OSError as error:
        raise CommandError(f"{name} cannot be read: {error.strerror}.") from error
    columns = [options.get(f"{each}_column") or "" for each in ("situation", "modifier")]
    usual = Choice(columns[0], columns[1], options.get("turn_signs", False))
    table = arrange(
        source, Choices(usual=usual, leaves_out_unread=options.get("leave_out_unread", False))
    )
    layouts = [each.layout for each in table.sections if each.layout]
    for wanted in columns:
        if wanted not in ("", EACH) and not any(
            column_called(it.columns, wanted) for it in layouts
        ):
            have = ", ".join(it.part.label(each.at) for it in layouts[:1] for each in it.columns)
            raise Refused(f"There is no column “{wanted}” to choose. There is: {have or 'none'}.")
    if questions := [each.question for each in table.sections if each.question]:
        flag = "situation" if questions[0].endswith("situation.") else "modifier"
        raise Refused([*questions[:10], f"Say which with --{flag}-column, by heading or letter."])
    return table


def land_at(slug: str) -> Land:
    if land := Land.objects.filter(slug=slug.lower()).first():
        return land
    raise CommandError(f"There is no Land at /lands/{slug}/. Give its name as its address has it.")


def list_called(land: Land, name: str) -> DifficultyList | None:
    lists = land.difficulty_lists.all()
    return next((each for each in lists if each.name.casefold() == name.casefold()), None)
