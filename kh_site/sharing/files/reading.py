"""Reads a table from CSV, XLSX, JSON, HTML, Markdown or a paste, however it was saved."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Grid, Refused, Source, clean, letter, quoted
from kh_site.sharing.files.markup import (
    has_html_table,
    has_markdown_table,
    html_grids,
    markdown_grids,
)
from kh_site.sharing.files.nested import grids_in
from kh_site.sharing.files.objects import load_json, looks_like_json, objects_of
from kh_site.sharing.files.spaced import numbered_rows, spaced_rows
from kh_site.sharing.files.text import decode, delimited_rows, has_header
from kh_site.sharing.files.workbook import sheets_of

#: What people put in a cell to say that it is empty.
_BLANKS = {"", "-", "–", "—", "n/a", "na", "none", "null"}
NO_DELIMITER = "Nothing parts the columns, so they are told apart by where the numbers stand."
_FENCE = re.compile(r"\A\s*```\w*\n|\n```\s*\Z")


@dataclass(frozen=True)
class Columns:
    """A format: each column's name, with the other names that people give it."""

    names: dict[str, str]
    required: tuple[str, ...]
    #: The name of the array in JSON.
    key: str
    #: Whether a column with any other heading is read too, under that heading.
    takes_others: bool = False
    #: Whether a cell may be a list. In JSON an array or an object is then read as its lines.
    takes_lists: bool = False
    #: For a format that is also found in tables of other shapes: what reads those.
    arrange: "Callable[[Source], Table] | None" = None

    @cached_property
    def _known(self) -> dict[str, str]:
        return {
            plain(other): name
            for name, others in self.names.items()
            for other in [name, *others.split(",")]
        }

    def name_of(self, heading: str) -> str | None:
        return self._known.get(plain(heading[:100]))

    def fitness(self, cells: list[str]) -> int:
        """How like a header a row is, by the columns that it names."""
        names = {self.name_of(cell) for cell in cells[: limits.MAX_COLUMNS]} - {None}
        will_do = names >= set(self.required) and sum(map(bool, cells)) > 1
        return len(names) + limits.WILL_DO * will_do


@dataclass(frozen=True)
class Record:
    """One row. A column that the file lacks is not in `cells`."""

    place: str
    cells: dict[str, str]
    #: Each column as the file has it, such as "column B (Mod)".
    labels: dict[str, str]

    def line(self, name: str) -> str:
        return " ".join(self.cells.get(name, "").split())

    def is_blank(self, name: str) -> bool:
        return self.line(name).casefold() in _BLANKS

    def fault(self, name: str, cause: str) -> str:
        return f"{self.place}, {self.labels.get(name, f'no {name} column')}: {cause}"


@dataclass
class Table:
    records: list[Record] = field(default_factory=list)
    #: What was left out, for whoever is importing to check.
    remarks: list[str] = field(default_factory=list)
    #: What a JSON file says of itself.
    about: dict[str, str] = field(default_factory=dict)

    def remark(self, text: str) -> None:
        if len(self.remarks) < limits.FAULTS_NAMED and text not in self.remarks:
            self.remarks.append(text)

    def leave_out(self, heading: str) -> None:
        self.remark(f"{quoted(clean(heading))} is not a column that is read, and is left out.")


def read_table(data: bytes, columns: Columns) -> Table:
    """Raises Refused."""
    return table_in(read_source(data, columns), columns)


def table_in(source: Source, columns: Columns) -> Table:
    if columns.arrange:
        return columns.arrange(source)
    if source.items is not None:
        return from_items(source, columns)
    return _from_grids(source.grids, columns)


def read_source(data: bytes, columns: Columns) -> Source:
    """Raises Refused. The kind of file is told by its contents, since names are often wrong."""
    if len(data) > limits.MAX_BYTES:
        raise Refused(limits.TOO_BIG)
    source = _source_in(data, columns)
    rows = [cells for grid in source.grids for _, cells in grid.rows]
    if sum(len(cells) - cells.count("") for cells in rows) > limits.MAX_FILLED:
        raise Refused(limits.TOO_FULL)
    return source


def _source_in(data: bytes, columns: Columns) -> Source:
    if data.startswith(b"PK\x03\x04"):
        return Source(sheets_of(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("This is an old or password-protected workbook. Save it as XLSX or CSV.")
    if data.startswith((b"\x1f\x8b", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")):
        raise Refused("This is not a table. Give a CSV, XLSX or JSON file, or paste its table.")
    text = re.sub(r"\r\r?\n?", "\n", decode(data)).lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise Refused("This is not text. Give a CSV, XLSX or JSON file.")
    # A table copied from a chat comes fenced.
    text = _FENCE.sub("\n", text) if text.lstrip().startswith("```") else text
    if looks_like_json(text):
        return _json_source(text, columns)
    if not columns.arrange or has_header(text, columns.fitness):
        return Source([Grid(delimited_rows(text, columns.fitness))])
    grids = html_grids(text) if has_html_table(text) else []
    if text.count("\n") > 20 * limits.MAX_ROWS:
        raise Refused(limits.TOO_LONG)
    if grids := (markdown_grids(text) if has_markdown_table(text) else []) + grids:
        return Source(grids)
    rows = delimited_rows(text, columns.fitness)
    # A comma in a name or two does not make a table of lines that have spaces for delimiters.
    if numbered_rows(spaced := spaced_rows(text)) > numbered_rows(rows) * (1 + ("\t" in text)):
        return Source([Grid(spaced)], remarks=[NO_DELIMITER])
    return Source([Grid(rows)])


def _json_source(text: str, columns: Columns) -> Source:
    found, about = load_json(text), dict[str, str]()
    try:
        items, about = objects_of(found, columns.key, takes_lists=columns.takes_lists)
        source = Source(items=items, about=about)
        if not columns.arrange:
            return source
        records = from_items(source, columns).records
        if not records or any(set(columns.required) <= set(each.cells) for each in records):
            return source
    except Refused:
        if not columns.arrange:
            raise
    remarks: list[str] = []
    grids = grids_in(items if about else found, remarks)
    return Source(grids, about=about, remarks=remarks[: limits.FAULTS_NAMED])


def from_items(source: Source, columns: Columns) -> Table:
    table = Table(about=source.about)
    for number, item in enumerate(source.items or (), 1):
        place, headings, cells = f"Item {number}", list(item), list(item.values())
        if any(cells):
            labels = [quoted(clean(heading)) for heading in headings]
            places = _places(place, headings, labels, columns, table)
            table.records.append(_record(place, cells, places, labels))
    return table


def _from_grids(grids: list[Grid], columns: Columns) -> Table:
    table, read = Table(), []
    for grid in grids:
        top = grid.rows[: limits.HEADER_DEPTH]
        fits = [columns.fitness(cells) for _, cells in top]
        if max(fits, default=0) >= limits.WILL_DO:
            read.append(grid.sheet)
            _read_grid(grid, fits.index(max(fits)), columns, table)
        elif grid.rows:
            table.remarks.append(f"Sheet {quoted(grid.sheet)} has no header, and is left out.")
    if not read:
        raise Refused(no_header(grids, columns))
    if not table.records:
        table.remark("There are no rows under the header.")
    if len(read) > 1:
        table.remarks.append(f"These sheets are read together: {', '.join(read)}.")
    if len(table.records) > limits.MAX_ROWS:
        raise Refused(limits.TOO_LONG)
    return table


def _read_grid(grid: Grid, at: int, columns: Columns, table: Table) -> None:
    row = grid.place
    number, header = grid.rows[at]
    width = max(column for column, heading in enumerate(header) if heading.strip()) + 1
    if width > limits.MAX_COLUMNS:
        raise Refused(f"{row} {number} has over {limits.MAX_COLUMNS} columns, which is the limit.")
    headings = [clean(heading) for heading in header[:width]]
    labels = [
        f"column {letter(n)} ({each[:40] or 'no heading'})" for n, each in enumerate(headings)
    ]
    places = _places(f"{row} {number}", headings, labels, columns, table)
    faults = []
    for number, cells in grid.rows[at + 1 :]:
        filled = [column for column, cell in enumerate(cells) if clean(cell)]
        is_comment = filled == [0] and cells[0].startswith("#")
        if not filled or is_comment or [clean(cell) for cell in cells[:width]] == headings:
            continue
        if filled[-1] >= width:
            faults.append(
                f"{row} {number}, column {letter(filled[-1])}: {quoted(cells[filled[-1]])} is under"
                " no heading. If a cell has a comma or semicolon in it, put it in quotation marks."
            )
        for column in filled:
            if column < width and not headings[column]:
                table.remark(f"Column {letter(column)} has no heading, and is left out.")
        table.records.append(_record(f"{row} {number}", cells, places, labels))
    if faults:
        raise Refused(faults)


def _places(
    where: str, headings: list[str], labels: list[str], columns: Columns, table: Table
) -> dict[str, int]:
    """Which column has each name. One with the very name wins over one with a like name."""
    places: dict[str, int] = {}
    names = [columns.name_of(heading) for heading in headings]
    exact = {name for name, heading in zip(names, headings, strict=True) if plain(heading) == name}
    for column, (name, heading) in enumerate(zip(names, headings, strict=True)):
        if name in exact and plain(heading) != name:
            name = None
        name = name or (clean(heading) if columns.takes_others else None)
        if name in places:
            raise Refused(
                f"{where}: {labels[places[name]]} and {labels[column]} could each be the {name}."
                " Rename or remove one."
            )
        if name:
            places[name] = column
        elif heading:
            table.leave_out(heading)
    return places


def _record(place: str, cells: list[str], places: dict[str, int], labels: list[str]) -> Record:
    found = {name: clean(cells[at]) if at < len(cells) else "" for name, at in places.items()}
    return Record(place, found, {name: labels[at] for name, at in places.items()})


def no_header(grids: list[Grid], columns: Columns) -> str:
    top = [row for grid in grids for row in grid.rows[: limits.HEADER_DEPTH]]
    if not top:
        return "The file is empty."
    number, cells = max(top, key=lambda row: columns.fitness(row[1]))
    have = {columns.name_of(cell) for cell in cells}
    missing = " or ".join(f"“{name}”" for name in columns.required if name not in have)
    return (
        f"Row {number} ({quoted(', '.join(cells))}) has no {missing or 'second'} column."
        f" The table needs a header row that names its columns: {', '.join(columns.names)}."
    )


def plain(heading: str) -> str:
    """Without case, spaces, punctuation or a remark in brackets."""
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
