"""What every kind of file is first read into, and the limits that all share."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 10_000
MAX_COLUMNS = 250
#: How far down a header may be, under titles and the like.
HEADER_DEPTH = 30
#: The fitness of a row that will do as a header.
WILL_DO = 100
FAULTS_NAMED = 20

TOO_BIG = "The file is over the limit of 5 MB. Split it into smaller ones."
TOO_LONG = f"The file has over {MAX_ROWS:,} rows, which is the limit. Split it into smaller ones."

#: Each row that has anything in it, with its number as a spreadsheet would show it.
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    rows: Rows
    sheet: str = ""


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
