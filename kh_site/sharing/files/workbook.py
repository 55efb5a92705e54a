"""An XLSX workbook to rows."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

from kh_site.sharing.files.grid import (
    HEADER_DEPTH,
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Refused,
    Rows,
    quoted,
    too_long,
)
from kh_site.zips import read_member

#: Room for a full list whose every entry has the longest keywords and notes.
MAX_UNPACKED = 40 * 1024 * 1024
#: Time goes by the tag. This is about 250,000 cells.
MAX_TAGS = 1_500_000
NOT_XLSX = "This is not an XLSX workbook. Save it as XLSX or CSV, or copy its table and paste it."
TOO_FULL = "The workbook is over the limit of 40 MB or 250,000 cells once unpacked. Split it."
TOO_MUCH_ELSE = "The workbook has over 5 MB beside its cells once unpacked. Save it as CSV."

_CELLS = re.compile(r"worksheets/[^/]+\.xml$|sharedStrings\.xml$")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_EMPTY_CELL = re.compile(rb'<((?:\w+:)?c) (?=[^<>]*\br=")[^<>]*(?:/>|></\1>)')
_STRICT = re.compile(rb'="http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/')


def sheets_of(data: bytes, most_rows: int = MAX_ROWS) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it drops, none of which is read here.
            warnings.simplefilter("ignore")
            sizes = [(_CELLS.search(part.filename), part.file_size) for part in archive.infolist()]
            if sum(size for holds_cells, size in sizes if not holds_cells) > MAX_BYTES:
                raise Refused(TOO_MUCH_ELSE)
            if sum(size for _, size in sizes) > MAX_UNPACKED:
                raise Refused(TOO_FULL)
            if "xl/workbook.xml" not in archive.namelist():
                raise Refused(NOT_XLSX)
            parts = {part.filename: read_member(archive, part) for part in archive.infolist()}
            if sum(part.count(b"<") for part in parts.values()) > MAX_TAGS:
                raise Refused(TOO_FULL)
            grids = _sheets({name: _usual(part) for name, part in parts.items()}, most_rows)
            # Many cells can share one long text.
            cells = (cell for grid in grids for _, row in grid.rows for cell in row)
            if sum(map(len, cells)) > MAX_UNPACKED:
                raise Refused(TOO_FULL)
            return grids
    except Refused:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere, and in any way.
        raise Refused("The workbook is damaged. Open it and save it again, or as CSV.") from error


def _usual(part: bytes) -> bytes:
    """Without cells that are only shaded, and with the namespaces of Strict Open XML made usual."""
    usual = _STRICT.sub(rb'="http://schemas.openxmlformats.org/\1/2006/', part)
    return _EMPTY_CELL.sub(b"", usual)


def _sheets(parts: dict[str, bytes], most_rows: int) -> list[Grid]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    data = file.getvalue()
    sources = {name: part for name, part in parts.items() if "worksheets/" in name}
    for source in sources.values():
        filled = sum(bool(_VALUE.search(row)) for row in _ROW_END.split(source))
        if filled > most_rows + HEADER_DEPTH:
            raise Refused(too_long(most_rows))
    book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    grids = []
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in visible:
        source, rows = sources.get(sheet._worksheet_path, b""), dict(_rows(sheet))
        if _FORMULA.search(source):
            # A formula that was never worked out has no value, and is taken as its text.
            typed = load_workbook(io.BytesIO(data), read_only=True)[sheet.title]
            for number, cells in _rows(typed):
                known = rows.get(number, [])
                known += [None] * (len(cells) - len(known))
                rows[number] = [a if b is None else b for a, b in zip(cells, known, strict=False)]
        texts = [(number, list(map(_text, cells))) for number, cells in sorted(rows.items())]
        _fill_merged(texts, source)
        place = f"Sheet {quoted(sheet.title)}, row" if len(visible) > 1 else "Row"
        filled_rows = [row for row in texts if "".join(row[1]).strip()]
        grids.append(Grid(filled_rows, sheet.title, place=place))
    return grids


def _rows(sheet: Any) -> list[tuple[int, list[Any]]]:
    # Many programs state the wrong size for a sheet.
    sheet.reset_dimensions()
    rows = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if len(cells) > MAX_COLUMNS:
            raise Refused(f"Row {number} runs past {MAX_COLUMNS} columns, which is the limit.")
        if cells:
            rows.append((number, [_value(cell) for cell in cells]))
    return rows


def _value(cell: Any) -> Any:
    # A formula whose answer is empty text has been worked out.
    return "" if cell.value is None and cell.data_type == "str" else cell.value


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).replace("_x000D_", "")


def _fill_merged(rows: Rows, source: bytes) -> None:
    """A cell merged down a column, as a category often is, belongs to each of its rows."""
    from openpyxl.utils import range_boundaries

    by_number, budget = dict(rows), 20 * MAX_ROWS
    for merge in _MERGE.findall(source):
        left, top, _, bottom = (edge or 0 for edge in range_boundaries(merge.decode()))
        if left > len(by_number.get(top, [])):
            continue
        below = range(top + 1, min(bottom, top + budget) + 1)
        budget -= len(below)
        for cells in filter(None, map(by_number.get, below)):
            if any(cells):
                cells += [""] * (left - len(cells))
                cells[left - 1] = by_number[top][left - 1]
