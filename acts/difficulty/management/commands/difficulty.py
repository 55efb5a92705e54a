"""`kh difficulty`: lists from the command line."""

import io
import json
import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import DatabaseError

from acts.difficulty.file_commands import FILE, FileActions, add_file_actions
from acts.difficulty.matching.index import Index
from acts.difficulty.matching.suggest import suggest
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.text import decode


class Command(FileActions):
    help = "Check, try, import and export difficulty lists."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        add_file_actions(actions)

        trial = actions.add_parser(
            "suggest", help="suggest entries for each line of standard input"
        )
        trial.add_argument("file", help=FILE)
        trial.add_argument("--quantities", action="store_true", help="give each with its quantity")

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
