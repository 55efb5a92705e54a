"""`kh difficulty`: lists from the command line."""

import io
import json
import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import DatabaseError

from acts.difficulty.file_commands import FILE, FileActions, add_file_actions
from acts.difficulty.link_commands import LinkActions, add_link_actions
from acts.difficulty.trial import suggestions_for
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.text import decode


class Command(FileActions, LinkActions):
    help = "Check, try, import, export, link and follow difficulty lists."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        add_file_actions(actions)
        add_link_actions(actions)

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
        rulings = [line.ruling for line in self._lines(file)]
        # Line by line for someone typing, and whole for a file, which may be in UTF-16.
        texts = sys.stdin if sys.stdin.isatty() else [decode(sys.stdin.buffer.read())]
        orders = (order for text in texts for order in io.StringIO(text, newline=None))
        for offers in suggestions_for(rulings, orders, warn=self.stderr.write):
            found = [
                {"situation": each.situation, "quantity": each.quantity}
                if quantities
                else each.situation
                for each in offers
            ]
            self.stdout.write(json.dumps(found, ensure_ascii=False))
