"""Reads a table that is longer than a list may be, a batch of rows at a time."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Grid, Refused, Source, quoted
from kh_site.sharing.files.objects import objects_of
from kh_site.sharing.files.reading import Columns, Table, no_header, read_source, table_in
from kh_site.sharing.files.text import (
    DELIMITERS,
    delimited_rows,
    has_header,
    open_text,
    streamed_rows,
)
from kh_site.sharing.files.workbook import MAX_UNPACKED, TOO_FULL, sheets_of

#: A batch ends at either of these.
BATCH, BATCH_CHARACTERS = 1_000, 1_000_000

Row = tuple[int, list[str]]


class NoHeader(Refused):
    """No row names the columns that are needed, so the file may not be such a table at all."""


def file_batches(stream: IO[bytes], size: int, columns: Columns, most_rows: int) -> Iterator[Table]:
    """For CSV and XLSX. Where a workbook has several sheets, `about` names each batch's own.

    No read asks for more than `size`, since a ZIP's member may hold far more than it states.
    """
    signature = stream.read(4)
    stream.seek(0)
    if signature == b"PK\x03\x04":
        if size > MAX_UNPACKED:
            raise Refused(TOO_FULL)
        yield from _sheet_batches(sheets_of(stream.read(size), most_rows), columns)
    elif signature == b"\xd0\xcf\x11\xe0":
        read_source(signature, columns)
    else:
        yield from _text_batches(open_text(stream), size, columns, most_rows)


def _text_batches(text: IO[str], size: int, columns: Columns, most_rows: int) -> Iterator[Table]:
    top = text.read(100_000)
    text.seek(0)
    try:
        if size > limits.MAX_BYTES:
            yield from _batches(Grid([]), streamed_rows(text, columns.fitness), columns)
        else:
            # A short file may have been typed by hand, and its quotation marks can be tried again.
            whole = text.read(size).lstrip("\ufeff").rstrip("\x1a\0")
            yield from _batches(
                Grid([]), delimited_rows(whole, columns.fitness, most_rows), columns
            )
    except NoHeader:
        raise
    except (csv.Error, Refused) as error:
        if has_header(top, columns.fitness, DELIMITERS):
            raise Refused(str(error)) from error
        raise NoHeader(no_header([Grid([(1, top.split("\n")[:1])])], columns)) from error


def item_batches(items: Iterable[Any], columns: Columns) -> Iterator[Table]:
    """For the objects of a JSON array."""
    for number, item in enumerate(items, 1):
        try:
            table = table_in(Source(items=objects_of([item], columns.key)[0]), columns)
        except Refused as refusal:
            raise Refused(str(refusal).replace("Item 1", f"Item {number}", 1)) from refusal
        table.records = [replace(record, place=f"Item {number}") for record in table.records]
        yield table


def _sheet_batches(grids: list[Grid], columns: Columns) -> Iterator[Table]:
    headed = [grid for grid in grids if _header_in(grid.rows, columns)]
    if not headed:
        raise NoHeader(no_header(grids, columns))
    for grid in grids:
        if grid.rows and not any(grid is each for each in headed):
            yield Table(remarks=[f"Sheet {quoted(grid.sheet)} has no header, and is left out."])
    for grid in headed:
        for table in _batches(grid, grid.rows, columns):
            yield replace(table, about={"sheet": grid.sheet} if len(headed) > 1 else {})


def _header_in(rows: list[Row], columns: Columns) -> Row | None:
    best = max(rows[: limits.HEADER_DEPTH], key=lambda row: columns.fitness(row[1]), default=None)
    return best if best and columns.fitness(best[1]) >= limits.WILL_DO else None


def _batches(grid: Grid, rows: Iterable[Row], columns: Columns) -> Iterator[Table]:
    rows = iter(rows)
    top = list(islice(rows, limits.HEADER_DEPTH))
    if not (header := _header_in(top, columns)):
        raise NoHeader(no_header([Grid(top)], columns))
    below = chain(top[top.index(header) + 1 :], rows)
    while batch := _next_batch(below):
        yield table_in(Source([replace(grid, rows=[header, *batch])]), columns)


def _next_batch(rows: Iterator[Row]) -> list[Row]:
    batch, size = [], 0
    for row in islice(rows, BATCH):
        batch.append(row)
        if (size := size + sum(map(len, row[1]))) > BATCH_CHARACTERS:
            break
    return batch
