"""From a file's cells to rows that may be entries, by what a person has chosen."""

import re
from dataclasses import dataclass, field, replace

from acts.difficulty.tables.footnotes import without_marks
from acts.difficulty.tables.headings import EXPORTED, NAMED, names_a_modifier, says_higher_is_harder
from acts.difficulty.tables.layout import NONE, Layout, layout_of
from acts.difficulty.tables.modifiers import read_modifier
from acts.difficulty.tables.parts import Part, parts_of
from acts.difficulty.tables.rows import Row, RowReader
from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Refused, Source, quoted
from kh_site.sharing.files.reading import Table, from_items, no_header

TOTALS = {"total", "totals", "grand total", "sum"}
OR_ANY_TABLE = " Or it needs only a column of names beside a column of modifiers."
IS_TOTAL = "is a total, and is left out"


@dataclass(frozen=True)
class Choice:
    """For one table. A column is given by its heading or its letter."""

    situation: str = ""
    modifier: str = ""
    is_turned: bool = False


@dataclass(frozen=True)
class Choices:
    #: By the table's number, from 0. `usual` serves for the rest.
    tables: dict[int, Choice] = field(default_factory=dict)
    usual: Choice = Choice()
    #: What a person typed for a row, by the row's key and then by column.
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    leaves_out_unread: bool = False


@dataclass
class Section:
    """How one of a file's tables is read."""

    number: int
    choice: Choice
    #: None for JSON in our own format, whose columns are not in question.
    layout: Layout | None
    name: str = ""
    warning: str = ""
    #: Which columns were taken, if their headings did not settle it.
    columns_read: str = ""

    @property
    def question(self) -> str:
        return self.layout.question if self.layout else ""


@dataclass
class Arranged(Table):
    sections: list[Section] = field(default_factory=list)
    choices: Choices = field(default_factory=Choices)


def arrange(source: Source, choices: Choices | None = None) -> Arranged:
    """Raises Refused if the file has no table at all."""
    choices = choices or Choices()
    table = Arranged(remarks=list(source.remarks), about=source.about, choices=choices)
    if source.items is not None:
        _read_items(source, table)
        return table
    if sum(len(grid.rows) for grid in source.grids) > 2 * limits.MAX_ROWS:
        raise Refused(limits.TOO_LONG)
    parts = []
    for grid in source.grids:
        parts += (found := parts_of(grid))
        if grid.rows and not found:
            name = (
                f"Sheet {quoted(grid.sheet)}" if grid.sheet else f"{grid.place} {grid.rows[0][0]}"
            )
            table.remark(f"{name} has no header and no modifiers, and is left out.")
    if len(parts) > limits.MAX_TABLES:
        raise Refused(limits.TOO_MANY)
    for number, part in enumerate(parts):
        _read_part(number, part, parts, table)
    layouts = [each.layout for each in table.sections if each.layout]
    is_chosen = any(each.choice.modifier == NONE for each in table.sections)
    if not (is_chosen or any(each.pairs or each.question for each in layouts)):
        has_rows = any(grid.rows for grid in source.grids)
        raise Refused(no_header(source.grids, NAMED) + (OR_ANY_TABLE if has_rows else ""))
    sheets = list(dict.fromkeys(each.part.grid.sheet for each in layouts if each.pairs))
    if len(sheets) > 1:
        table.remark(f"These sheets are read together: {', '.join(sheets)}.")
    if not table.records and any(each.pairs for each in layouts):
        table.remark("There are no rows under the header.")
    if len(table.records) > limits.MAX_ROWS:
        raise Refused(limits.TOO_LONG)
    return table


def _read_items(source: Source, table: Arranged) -> None:
    read, choice = from_items(source, EXPORTED), table.choices.tables.get(0, table.choices.usual)
    rows = [
        Row(each.place, each.cells, each.labels, f"0-{at}", is_turned=choice.is_turned)
        for at, each in enumerate(read.records)
    ]
    table.records += rows
    table.remarks += read.remarks
    heading = rows[0].labels.get("modifier", "").strip("“”") if rows else ""
    table.sections.append(Section(0, choice, None, warning=_warning(heading, "", rows)))


def _read_part(number: int, part: Part, parts: list[Part], table: Arranged) -> None:
    choices = table.choices
    choice = choices.tables.get(number, choices.usual)
    layout = layout_of(part, choice.situation, choice.modifier)
    is_wanted = choice.modifier and (number in choices.tables or layout.pairs)
    if len(parts) > 1 and not is_wanted and not _is_about_modifiers(layout, parts):
        choice = replace(choice, modifier=NONE)
        layout = layout_of(part, modifier=NONE)
    first = part.header or part.rows[0]
    name = part.title or part.grid.sheet or ", ".join(first.texts)
    section = Section(number, choice, layout, quoted(name) if len(parts) > 1 else "")
    table.sections.append(section)
    if not layout.pairs:
        if not layout.question:
            table.remark(f"The table {quoted(name)} is left out.")
        return
    names, values = layout.pairs[0]
    category = ""
    if len(parts) > 1 and not (part.is_named and part.grid.sheet and not part.title):
        category = part.title or ("" if names.name else without_marks(names.heading))
    typed = {key for key, answer in choices.answers.items() if answer.get("modifier")}
    reader = RowReader(layout, str(number), typed | choices.left_out, category.rstrip(" .…"))
    rows = [replace(row, is_turned=choice.is_turned) for row in _with_total(reader.rows())]
    table.records += rows
    above = " ".join([part.title, *(text for row in part.above[-1:] for text in row.texts)])
    if names_a_modifier(values.heading):
        # "Task difficulties" may well be the title over a column of modifiers to the roll.
        above = "" if part.is_named else re.sub("(?i)difficult", "", above)
    section.warning = _warning(values.heading, above, rows)
    _remark(reader, section, table)


def _is_about_modifiers(layout: Layout, parts: list[Part]) -> bool:
    """A page or a workbook has other tables too, of prices or of hit points."""
    part = layout.part
    if part.is_named or (part.grid.sheet and any(each.is_named for each in parts)):
        return part.is_named or len({each.grid.sheet for each in parts}) == 1
    if any(each.is_signed or names_a_modifier(each.heading) for each in layout.candidates):
        return any(each.numbers for each in layout.candidates)
    return names_a_modifier(part.title)


def _with_total(rows: list[Row]) -> list[Row]:
    """A last row called Total is an entry, as total cover is, unless it has the sum or nothing."""
    entries = [at for at, row in enumerate(rows) if not row.aside]
    if len(entries) < 2:
        return rows
    last = rows[entries[-1]]
    if last.line("situation").casefold().strip(":") in TOTALS:
        total = sum(_value(rows[at]) or 0 for at in entries[:-1])
        if _value(last) == total or last.is_blank("modifier") or last.line("modifier")[0] == "=":
            rows[entries[-1]] = replace(last, aside=IS_TOTAL)
    return rows


def _value(row: Row) -> int | None:
    try:
        return read_modifier(row.line("modifier")).value
    except ValueError:
        return None


def _warning(heading: str, above: str, rows: list[Row]) -> str:
    here = "Here a plus is easier, and a minus is harder."
    if says_higher_is_harder(heading) or says_higher_is_harder(above):
        word = quoted(heading if says_higher_is_harder(heading) else above.strip())
        if heading.casefold() != "difficulty" or any((_value(row) or 0) > 0 for row in rows):
            return f"Under {word}, a higher number is usually harder. {here}"
    cells = [row.line("modifier") for row in rows if not row.aside]
    if any(cell.startswith(("DC", "TN")) for cell in cells):
        return f"A higher DC or TN is harder. {here}"
    is_plain = NAMED.name_of(heading) == "modifier" or names_a_modifier(heading)
    if not is_plain and cells and all(cell[:1] not in tuple("+-−–—‑(") for cell in cells):
        return f"These numbers have no signs, and may be targets to reach. {here}"
    return ""


def _remark(reader: RowReader, section: Section, table: Arranged) -> None:
    layout, part = reader.layout, reader.part
    if not part.is_named or len(layout.pairs) > 1:
        pairs = [(part.label(names.at), part.label(values.at)) for names, values in layout.pairs]
        told = "; ".join(f"the situation is {names}, and the modifier {of}" for names, of in pairs)
        section.columns_read = f"{told[0].upper()}{told[1:400]}."
    for row in part.above:
        if len(row.texts) > 1:
            text = quoted(", ".join(row.texts))
            table.remark(f"{part.grid.place} {row.number} ({text}) is above the table: left out.")
    for column in layout.spare:
        if column in reader.describing:
            table.remark(f"What is in {part.label(column.at)} goes into the notes.")
        elif column.heading:
            table.leave_out(column.heading)
        else:
            table.remark(f"Column {column.letter} has no heading, and is left out.")
    for mark in sorted(reader.used - reader.footnotes.keys()):
        table.remark(f"The mark {mark} has no footnote under the table, and is left out.")
    for mark in sorted(reader.footnotes.keys() - reader.used):
        table.remark(f"No row points to the footnote {quoted(reader.footnotes[mark])}: left out.")
