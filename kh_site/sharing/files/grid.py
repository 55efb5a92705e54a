"""What every kind of file is first read into, and the limits that all share."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from kh_site.numbers import size_in_words

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 10_000
MAX_COLUMNS = 250
MAX_TABLES = 100
#: Cells with something in them. Each takes some hundred bytes, however short it is.
MAX_FILLED = 500_000
#: How far down a header may be, under titles and the like.
HEADER_DEPTH = 30
#: The fitness of a row that will do as a header.
WILL_DO = 100
FAULTS_NAMED = 20


def too_long(most_rows: int) -> str:
    return f"The file has over {most_rows:,} rows, which is the limit. Split it into smaller ones."


TOO_BIG = f"The file is over the limit of {size_in_words(MAX_BYTES)}. Split it into smaller ones."
TOO_LONG = too_long(MAX_ROWS)
TOO_WIDE = f"A row has over {MAX_COLUMNS} columns, which is the limit."
TOO_FULL = f"The file has over {MAX_FILLED:,} filled cells, which is the limit. Remove columns."
TOO_MANY = f"The file has over {MAX_TABLES} tables, which is the limit. Give those that you want."

_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\u2060\ufeff\ud800-\udfff]"
)

#: Each row that has anything in it, with its number as a spreadsheet would show it.
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    rows: Rows
    sheet: str = ""
    #: A caption, or the heading above it.
    title: str = ""
    #: What comes before a row's number in a message.
    place: str = "Row"


@dataclass(frozen=True)
class Source:
    """A file's cells, before any of them is given a meaning."""

    grids: list[Grid] = field(default_factory=list)
    #: In their place, for JSON whose objects have the format's own names.
    items: list[dict[str, str]] | None = None
    #: What a JSON file says of itself.
    about: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


class Refused(Exception):
    """A file that cannot be read as it stands. Each fault says where, and why."""

    def __init__(self, faults: str | Sequence[str]) -> None:
        every = [faults] if isinstance(faults, str) else list(faults)
        self.faults = every[:FAULTS_NAMED]
        if len(every) > FAULTS_NAMED:
            self.faults.append(f"There are {len(every) - FAULTS_NAMED:,} more faults after these.")
        super().__init__("\n".join(self.faults))


def letter(column: int) -> str:
    """A spreadsheet's name for a column, counted from 0."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line[:60]}{'…' if len(line) > 60 else ''}”"


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).strip()
