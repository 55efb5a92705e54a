"""The exchange format of a difficulty list. Nothing here touches the database."""

from collections.abc import Iterable
from dataclasses import replace

from acts.difficulty.ruling import FIELDS, Ruling
from acts.difficulty.tables.arranging import Arranged, arrange
from acts.difficulty.tables.entries import Line, read_entries
from acts.difficulty.tables.headings import NAMED
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.reading import Table
from kh_site.sharing.files.writing import Lines

__all__ = ["COLUMNS", "Line", "lines_in", "rows_of"]

COLUMNS = replace(NAMED, arrange=arrange)


def lines_in(table: Table, *, by_list: bool = False) -> list[Line]:
    """Every entry of a table, each once. Raises Refused with all that needs a person."""
    sections = table.sections if isinstance(table, Arranged) else []
    reading = read_entries(table, by_list=by_list)
    if faults := [each.question for each in sections if each.question] + reading.faults:
        raise Refused(faults)
    for odd in reading.odd:
        if odd.remark:
            table.remark(f"{odd.row.place} ({quoted(odd.row.line('situation'))}) {odd.remark}.")
    return reading.lines


def rows_of(rulings: Iterable[Ruling]) -> Lines:
    return [[getattr(ruling, name) for name in FIELDS] for ruling in rulings]
