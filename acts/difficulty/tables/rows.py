"""Tells a table's entries from its categories, footnotes and prose."""

import re
from dataclasses import dataclass, field, replace

from acts.difficulty.ruling import LIMITS
from acts.difficulty.tables.footnotes import footnotes_in, marks_in, run_in_mark, without_marks
from acts.difficulty.tables.headings import is_counter
from acts.difficulty.tables.layout import Column, Layout
from acts.difficulty.tables.parts import Cells, is_number
from kh_site.sharing.files.grid import letter, quoted
from kh_site.sharing.files.reading import Record

#: More spare columns than this are not a description, and stay out of the notes.
DESCRIBING = 3


@dataclass(frozen=True)
class Row(Record):
    """A record, with what its table says of it."""

    #: The same each time that the file is read with the same columns.
    key: str = ""
    #: From footnotes and spare columns.
    notes: tuple[str, ...] = ()
    #: Why a person has to give its modifier.
    doubt: str = ""
    #: Why it is no entry, unless a person gives it a modifier.
    aside: str = ""
    #: The category that its place in the table gives it.
    group: str = ""
    is_turned: bool = False
    #: Whether a name that is too long may be cut, and kept whole in the notes.
    may_be_cut: bool = False


@dataclass
class _Group:
    """The category that the last heading among the rows began."""

    name: str = ""
    notes: list[str] = field(default_factory=list)
    #: Whether its rows are indented, so that the first that is not ends it.
    is_indented: bool | None = None


class RowReader:
    def __init__(self, layout: Layout, key: str, answered: set[str], category: str) -> None:
        """`answered` has the keys of the rows that a person has made entries, or left out."""
        self.layout, self.part, self.key = layout, layout.part, key
        self.answered, self.category = answered, category
        self.footnotes: dict[str, str] = {}
        self.body = self._without_footnotes()
        self.used: set[str] = set()
        spare = [each for each in layout.spare if each not in layout.candidates and each.cells]
        spare = [each for each in spare if not is_counter(each.heading)]
        self.describing = [] if self.part.is_named or len(spare) > DESCRIBING else spare

    def rows(self) -> list[Row]:
        return [row for pair in self.layout.pairs for row in self._rows(*pair)]

    def _without_footnotes(self) -> list[Cells]:
        rows, body = self.part.rows, []
        last = max((at for at, row in enumerate(rows) if row.is_data), default=-1)
        above = [*self.part.above, *filter(None, [self.part.header]), *rows[: last + 1]]
        self.marked = {mark for row in above for mark in marks_in(" ".join(row.texts))}
        for at, row in enumerate(rows):
            if row.is_data and not (at == last and marks_in(row.texts[0][:1])):
                body.append(row)
                continue
            first, *rest = row.texts
            is_one_mark = not without_marks(first) or first.isdigit()
            found = footnotes_in(
                f"{first} {', '.join(rest)}" if is_one_mark else ", ".join(row.texts)
            )
            is_marked = bool(found.keys() & self.marked) and not first[0].isdigit()
            is_below = at > last and (not rest or bool(found.keys() & self.marked))
            if found and not row.is_data and (is_marked or is_below):
                self.footnotes |= found
            else:
                body.append(row)
        return body

    def _rows(self, names: Column, values: Column) -> list[Row]:
        layout, rows, group, above = self.layout, [], _Group(), ""
        read = {"situation": names, "modifier": values} | layout.others
        labels = {name: self.part.label(column.at) for name, column in read.items()}
        general = [note for each in (names, values) for note in self._unmarked(each.heading)[1]]
        for at, cells in enumerate(self.body):
            found = {name: cells[column.at] for name, column in read.items()}
            key = f"{self.key}-{at}-{names.letter}{values.letter}"
            row = Row(f"{self.part.grid.place} {cells.number}", found, labels, key)
            if not cells.is_data and (aside := self._aside(at, cells)):
                text, notes = self._unmarked(", ".join(cells.texts))
                if aside == CATEGORY and key not in self.answered:
                    group = _Group(" ".join(text.split()).rstrip(": "), notes)
                if names == layout.pairs[0][0] and values == layout.pairs[0][1]:
                    found = {"situation": text.rstrip(": "), "modifier": ""}
                    rows.append(replace(row, cells=found, aside=aside))
                continue
            is_gap = cells.is_data and not found["modifier"].strip("-–—")
            if is_gap and len(layout.pairs) > 1 and (layout.is_each or not found["situation"]):
                continue
            if group.is_indented is None:
                group.is_indented = cells.is_indented
            if group.is_indented and not cells.is_indented:
                group = _Group()
            elif group.is_indented and group.name:
                found["situation"] = found["situation"].lstrip("-•– ")
            if "category" in found and not self.part.is_named:
                # A rulebook names a group on its first row only.
                above = found["category"] = found["category"] or above
            row = self._entry(row, cells, names, values)
            applying = (*row.notes, *group.notes, *general)
            rows.append(replace(row, notes=applying, group=group.name or self.category))
        return rows

    def _aside(self, at: int, cells: Cells) -> str:
        """Why a row with no number in it is no entry, if that is plain."""
        below = self.body[at + 1 : at + 2]
        is_alone = len(cells.texts) == 1
        if is_alone and is_number(cells.texts[0]):
            return ""
        if is_alone and below and len(below[0].texts) > 1:
            column = self.layout.others.get("category")
            has_own = column and below[0][column.at] not in ("", cells.texts[0])
            text = without_marks(cells.texts[0])
            is_short = len(text.rstrip(":")) <= LIMITS["category"] and not text.endswith(".")
            if is_short and not has_own:
                return CATEGORY
        is_last = not any(row.is_data for row in self.body[at + 1 : at + 30])
        # In a CSV, a sentence's own commas part it into cells.
        is_sentence = is_last and cells.is_prose and len(cells.texts[0].split()) > 2
        is_split = is_sentence and re.fullmatch(r"(?!see\b|varies)[a-z].* .*\.", cells.texts[-1])
        is_unparted = len(cells.cells) == 1 and is_last and len(cells.texts[0].split()) > 3
        is_source = is_alone and re.match(r"(?i)(?:source|notes?|see)\b", cells.texts[0])
        return (
            PROSE if (is_alone and cells.is_prose) or is_split or is_unparted or is_source else ""
        )

    def _entry(self, row: Row, cells: Cells, names: Column, values: Column) -> Row:
        name, notes = self._unmarked(row.cells["situation"])
        written, doubt = row.cells["modifier"], ""
        notes += [self._footnote(mark) for mark in marks_in(written)]
        value = without_marks(written) if is_number(written) else written
        mark = run_in_mark(written, self.footnotes)
        if mark and mark not in self.marked and is_number(written[:-1]) and written[-1] == mark:
            notes.append(self._footnote(mark))
            doubt = f"{quoted(written)} may be {written[:-1]} with footnote {mark}. Say which."
        elif mark and mark not in self.marked and not written[-2].isdigit():
            value, more = self._unmarked(written)
            notes += more
        if cells.filled[-1] >= self.part.width:
            last = cells.filled[-1]
            doubt = (
                f"{quoted(cells[last])} is under no heading."
                " If a cell has a comma or semicolon in it, put it in quotation marks."
            )
            row = replace(row, labels=row.labels | {"modifier": f"column {letter(last)}"})
            value = ", ".join(cells.cells[values.at : last + 1])
        heading = without_marks(names.heading).rstrip(" .…:")
        if name and heading and not names.name and not re.search(r"[^\W\d]", name):
            name = f"{heading} {name}"
        if self.layout.is_each and name:
            name = f"{name} ({without_marks(values.heading) or values.letter})"
        for each in self.describing:
            if (text := self._unmarked(cells[each.at]))[0].strip("-–—"):
                notes += [f"{without_marks(each.heading)}: {text[0]}".removeprefix(": "), *text[1]]
        return replace(
            row,
            cells=row.cells | {"situation": name, "modifier": value},
            notes=tuple(filter(None, notes)),
            doubt=doubt,
            may_be_cut=not names.is_exact,
        )

    def _unmarked(self, text: str) -> tuple[str, list[str]]:
        """A cell without its marks, and their footnotes."""
        if self.part.is_named and not self.footnotes:
            return text, []
        marks = marks_in(text)
        mark = run_in_mark(text, self.footnotes)
        if mark and not marks and not text[-2].isdigit():
            return text.removesuffix(f" ({mark})").removesuffix(mark), [self._footnote(mark)]
        return without_marks(text) or text, [self._footnote(mark) for mark in marks]

    def _footnote(self, mark: str) -> str:
        self.used.add(mark)
        return self.footnotes.get(mark, "")


CATEGORY = "has no modifier, and is read as a category"
PROSE = "is not a row of the table, and is left out"
