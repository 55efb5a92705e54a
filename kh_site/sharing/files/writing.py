"""Writes a table as CSV, XLSX or JSON. In each, text stays text."""

import csv
import io
import json
from collections.abc import Sequence
from decimal import Decimal
from typing import IO, Any

from kh_site.numbers import amount
from kh_site.sharing.files.reading import Columns
from kh_site.sharing.files.text import FORMULA

Cell = str | int | Decimal | None
Lines = Sequence[Sequence[Cell]]

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}


def write_table(form: str, columns: Columns, rows: Lines, about: dict[str, Any]) -> bytes:
    if form == "xlsx":
        return _workbook(columns, rows)
    if form == "json":
        items = [dict(zip(columns.names, map(_number, row), strict=True)) for row in rows]
        return as_json(about | {columns.key: items})
    file = io.BytesIO()
    # Without the mark, Excel takes the file for Windows-1252.
    with io.TextIOWrapper(file, "utf-8-sig", newline="", write_through=True) as out:
        _write_csv(out, columns, rows, "\r\n")
        return file.getvalue()


def as_json(document: dict[str, Any]) -> bytes:
    """Encoded a piece at a time, since one emoji makes a whole text take four bytes a letter."""
    file = io.BytesIO()
    pieces = json.JSONEncoder(ensure_ascii=False, indent=1).iterencode(document)
    file.writelines(piece.encode() for piece in pieces)
    file.write(b"\n")
    return file.getvalue()


def as_csv(columns: Columns, rows: Lines, line_end: str = "\n") -> str:
    out = io.StringIO()
    _write_csv(out, columns, rows, line_end)
    return out.getvalue()


def _write_csv(out: IO[str], columns: Columns, rows: Lines, line_end: str) -> None:
    writer = csv.writer(out, lineterminator=line_end)
    writer.writerow(columns.names)
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: Cell) -> Cell:
    if isinstance(cell, Decimal):
        return amount(cell)
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _number(cell: Cell) -> str | int | float | None:
    if isinstance(cell, Decimal):
        return int(cell) if cell == int(cell) else float(cell)
    return cell


def _workbook(columns: Columns, rows: Lines) -> bytes:
    from openpyxl import Workbook  # Slow to import, and seldom needed.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(columns.key.title())
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(columns.names, *rows[:200], strict=True), 1):
        longest = max(len(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, 50)

    def cell_for(value: Cell, font: Font | None = None) -> object:
        if not (value and isinstance(value, str)):
            return None if value == "" else _number(value)
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type = "s"
        if FORMULA.match(value):
            # So that it is still text after someone edits the cell.
            cell.number_format = "@"
        if font:
            cell.font = font
        return cell

    sheet.append([cell_for(name, Font(bold=True)) for name in columns.names])
    for row in rows:
        sheet.append([cell_for(value) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
