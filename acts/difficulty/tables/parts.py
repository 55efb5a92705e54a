"""Finds the tables in a grid: each one's title, header and rows."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from acts.difficulty.tables.footnotes import footnotes_in, without_marks
from acts.difficulty.tables.headings import NAMED, names_a_modifier
from acts.difficulty.tables.modifiers import is_modifier
from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Grid, Refused, clean, letter

_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1")
_STANDS_FOR_A_VALUE = re.compile(r"(?i)^(?:see\b|varies|special$|none$|n/a$|[-–—?]$)|[-+−–] ?\d")
_INDENT = re.compile(r"[\xa0\u2002\u2003]|[-•–] ?[^\W\d]")


@dataclass
class Cells:
    """One row of a grid."""

    number: int
    cells: list[str]
    is_indented: bool = False

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    @cached_property
    def texts(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def is_data(self) -> bool:
        return len(self.texts) > 1 and any(map(is_number, self.texts))

    @property
    def is_prose(self) -> bool:
        text = ", ".join(self.texts)
        return len(text) > 60 or (text.endswith((".", "!")) and " " in text)

    @property
    def names_the_columns(self) -> bool:
        return NAMED.fitness(self.cells) >= limits.WILL_DO

    @property
    def names_a_modifier(self) -> bool:
        return self.could_be_header and any(map(names_a_modifier, self.texts))

    @property
    def could_be_header(self) -> bool:
        if self.is_data or len(self.texts) < 2 or footnotes_in(" ".join(self.texts)):
            return False
        return not any(_STANDS_FOR_A_VALUE.search(text) for text in self.texts[1:])


@dataclass
class Part:
    """One table. A page or a sheet may hold several."""

    grid: Grid
    header: Cells | None
    above: list[Cells]
    rows: list[Cells] = field(default_factory=list)

    @property
    def title(self) -> str:
        alone = [row.texts[0] for row in self.above if len(row.texts) == 1 and not row.is_prose]
        title = " ".join((alone[-1] if alone else self.grid.title).split())
        return re.sub(r"^#+ *|^Table[ \d.–-]*: *", "", without_marks(title[:200])).rstrip(":")

    @cached_property
    def is_named(self) -> bool:
        """Whether its header has our own names, or their like, for both required columns."""
        return self.header is not None and self.header.names_the_columns

    @cached_property
    def width(self) -> int:
        rows = [self.header] if self.header else [row for row in self.rows if row.is_data]
        return max((row.filled[-1] + 1 for row in rows), default=0)

    def heading(self, column: int) -> str:
        return " ".join(self.header[column].split()) if self.header else ""

    def label(self, column: int) -> str:
        return f"column {letter(column)} ({self.heading(column)[:40] or 'no heading'})"


def is_number(cell: str) -> bool:
    return len(cell) < 500 and is_modifier(without_marks(cell))


def parts_of(grid: Grid) -> list[Part]:
    rows = _cleaned(grid)
    at = _first_header(rows)
    if at is None:
        first = next((at for at, row in enumerate(rows) if row.is_data), None)
        if first is None:
            return []
        # What looks like a row with a fault, or a category, is not dropped as a title.
        while first and (len(rows[first - 1].cells) > 1 or _has_categories(rows, first)):
            if names_a_modifier(rows[first - 1].texts[0]) and len(rows[first - 1].texts) == 1:
                break
            first -= 1
        parts = [Part(grid, None, rows[:first])]
    else:
        first, parts = at + 1, [Part(grid, rows[at], rows[:at])]
    for at in range(first, len(rows)):
        part, row = parts[-1], rows[at]
        if not (at and _starts_another(part, rows[at - 1], row, rows[at + 1 : at + 2])):
            part.rows.append(row)
            continue
        last = part.rows[-1:]
        is_title = last and len(last[0].texts) == 1 and not footnotes_in(last[0].texts[0])
        if is_title or not part.header or row.texts != part.header.texts:
            parts.append(Part(grid, row, [part.rows.pop()] if is_title else []))
        elif row.filled != part.header.filled:
            parts.append(Part(grid, row, []))
    return [_upright(_with_second_header(part)) for part in parts]


def _cleaned(grid: Grid) -> list[Cells]:
    # Our own exports hold text as it was typed, asterisks and all.
    is_ours = bool(grid.rows) and grid.rows[0][1][: len(NAMED.names)] == list(NAMED.names)
    rows = []
    for number, given in grid.rows:
        cells = [clean(cell) for cell in given]
        if any(cells[limits.MAX_COLUMNS :]):
            cause = f"has over {limits.MAX_COLUMNS} columns, which is the limit"
            raise Refused(f"{grid.place} {number} {cause}.")
        if not is_ours:
            cells = [bold[2] if (bold := _BOLD.fullmatch(cell)) else cell for cell in cells]
        row = Cells(number, cells[: limits.MAX_COLUMNS], bool(given and _INDENT.match(given[0])))
        if row.filled and not (row.filled == [0] and cells[0].startswith("#")):
            rows.append(row)
    return rows


def _first_header(rows: list[Cells]) -> int | None:
    top = rows[: limits.HEADER_DEPTH]
    first = next((at for at, row in enumerate(rows) if row.is_data), len(rows))
    width = len(rows[first].texts) if first < len(rows) else 0

    def merit(at: int) -> tuple[int, ...]:
        row = rows[at]
        is_short = all(len(text) <= 40 for text in row.texts) and not row.texts[-1].endswith(".")
        return (row.names_a_modifier, is_short, NAMED.fitness(row.cells), len(row.texts) >= width)

    likely = [at for at in range(min(first, 200)) if rows[at].could_be_header]
    best = max(likely, key=merit, default=None)
    if best is None and width and _has_numbered_columns(rows[first]):
        return first
    fits = [NAMED.fitness(row.cells) for row in top]
    if max(fits, default=0) >= limits.WILL_DO:
        named = fits.index(max(fits))
        is_second = best is not None and rows[best].names_a_modifier and first < named
        return best if is_second else named
    if best is None or rows[best].names_a_modifier:
        return best
    return best if width and merit(best)[1] else None


def _has_numbered_columns(row: Cells) -> bool:
    """As in "Terrain, DM, 1, 2, 3", which is a header though it has numbers."""
    numbers = [text for text in row.texts if is_number(text)]
    return names_a_modifier(row.texts[1]) and all(map(str.isdigit, numbers))


def _has_categories(rows: list[Cells], first: int) -> bool:
    """Whether the line just above the first row is one of several that head groups of rows."""
    if not rows[first].is_data or rows[first - 1].is_prose:
        return False
    pairs = zip(rows[first:], rows[first + 1 :], strict=False)
    return any(len(row.texts) == 1 and below.is_data for row, below in pairs)


def _starts_another(part: Part, above: Cells, row: Cells, below: list[Cells]) -> bool:
    if part.header and row.texts == part.header.texts:
        return True
    if not row.could_be_header:
        return False
    is_apart = row.number > above.number + 1 or len(above.texts) == 1
    leads = bool(below) and below[0].is_data and below[0].number <= row.number + 2
    if row.names_a_modifier:
        known = [text for text in row.texts if NAMED.name_of(text) in NAMED.required]
        same = [n for n in row.filled if row[n] == part.heading(n) and names_a_modifier(row[n])]
        return row.names_the_columns or (leads and bool(is_apart or known or same))
    # Two words alone could as well be a row whose modifier cannot be read.
    return is_apart and leads and len(row.texts) > max(2, len(above.texts)) and not part.is_named


def _with_second_header(part: Part) -> Part:
    """A heading that spans several columns has theirs in the next row."""
    upper, lower = part.header, part.rows[0] if part.rows else None
    if upper and lower and lower.could_be_header and lower.filled[-1] >= part.width:
        if part.is_named or (lower[0] and lower[0] != upper[0]):
            return part
        cells = [lower[column] or upper[column] for column in range(lower.filled[-1] + 1)]
        return Part(part.grid, Cells(lower.number, cells), [*part.above, upper], part.rows[1:])
    return part


def _upright(part: Part) -> Part:
    """A table that lies on its side has the names in one row, and the numbers in the next."""
    if not part.header or len(part.rows) != 1 or len(part.header.texts) < 3 or part.is_named:
        return part
    [row] = part.rows
    if not (names_a_modifier(row[0]) and all(map(is_number, row.texts[1:]))):
        return part
    header, *rows = (Cells(row.number, [part.header[n], row[n]]) for n in row.filled)
    return Part(part.grid, header, part.above, rows)
