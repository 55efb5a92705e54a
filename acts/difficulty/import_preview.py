"""An import's preview: what a person has settled in it, and what it shows."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import QueryDict

from acts.difficulty.ruling import FIELDS
from acts.difficulty.tables.arranging import Choice, Choices, Section, arrange
from acts.difficulty.tables.entries import OddRow, read_entries
from acts.difficulty.tables.layout import EACH, NONE
from acts.difficulty.tables.modifiers import turned
from kh_site.sharing.files.grid import Source, clean, quoted
from kh_site.sharing.files.pages import LISTED
from kh_site.web.versions import version_of

#: Each has several fields, and a form takes 5,000 in all.
ODD_SHOWN = 300
_ANSWER = re.compile(rf"({'|'.join(FIELDS)})-(\d+-[\w-]+)")
_TABLE = re.compile(r"modifier-column-(\d{1,3})")


def choices_in(data: QueryDict) -> Choices:
    """Pressing "Turn the signs" also turns the values that were typed for that table."""
    turning, tables = data.get("turn", ""), {}
    answers: dict[str, dict[str, str]] = defaultdict(lambda: {"modifier": ""})
    for field in data:
        text = clean(str(data.get(field, "")))
        if table := _TABLE.fullmatch(field):
            number = table[1]
            is_turned = (number in data.getlist("turned")) != (number == turning)
            situation = clean(data.get(f"situation-column-{number}", ""))
            tables[int(number)] = Choice(situation, text, is_turned)
        elif answer := _ANSWER.fullmatch(field):
            name, key = answer.groups()
            is_turning = name == "modifier" and key.startswith(f"{turning}-")
            answers[key][name] = turned(text) if is_turning else text
    return Choices(
        tables,
        answers=dict(answers),
        left_out=frozenset(data.getlist("leave-out")),
        leaves_out_unread="leave-out-unread" in data,
    )


@dataclass(frozen=True)
class Box:
    """A field in which one cell is settled."""

    column: str
    value: str
    error: str


@dataclass(frozen=True)
class Settling:
    odd: OddRow
    boxes: list[Box]
    is_left_out: bool

    @property
    def place(self) -> str:
        row = self.odd.row
        column = row.labels.get(next(iter(self.odd.faults), ""))
        return f"{row.place}, {column}" if column else row.place

    @property
    def is_settled(self) -> bool:
        return bool(self.odd.faults) and not (self.odd.open or self.is_left_out)

    @property
    def cause(self) -> str:
        if self.is_settled:
            cells = [quoted(cell) for name in self.odd.faults if (cell := self.odd.row.line(name))]
            return f"The table says {' and '.join(cells)}." if cells else ""
        causes = self.odd.faults or self.odd.open
        return " ".join(causes.values()) or f"It {self.odd.remark}."


@dataclass(frozen=True)
class ColumnChoice:
    """The controls for one table."""

    section: Section
    #: Each option is its value, its words, and whether it is selected.
    situations: list[tuple[str, str, bool]]
    modifiers: list[tuple[str, str, bool]]


class Preview:
    def __init__(self, source: Source, data: QueryDict, *, by_list: bool) -> None:
        self.choices = choices_in(data)
        self.table = arrange(source, self.choices)
        self.reading = read_entries(self.table, by_list=by_list)
        self.questions = [each.question for each in self.table.sections if each.question]
        self.open_count = sum(bool(odd.open) for odd in self.reading.odd)
        self.is_settled = not (self.questions or self.open_count)
        self.lines = self.reading.lines

    @cached_property
    def version(self) -> str:
        """Of the entries as read, which changes only by a person's own choices."""
        return version_of([version_of(line.ruling) for line in self.lines])

    @cached_property
    def tables(self) -> list[ColumnChoice]:
        return [_controls(section) for section in self.table.sections]

    @cached_property
    def faulty(self) -> list[Settling]:
        return [self._settling(odd) for odd in self._faulty[:ODD_SHOWN]]

    @property
    def faulty_not_shown(self) -> int:
        return max(len(self._faulty) - ODD_SHOWN, 0)

    @cached_property
    def remarked(self) -> list[Settling]:
        rows = [odd for odd in self.reading.odd if not (odd.faults or odd.open)]
        return [self._settling(odd) for odd in rows[:LISTED]]

    @cached_property
    def _faulty(self) -> list[OddRow]:
        return [odd for odd in self.reading.odd if odd.faults or odd.open]

    def _settling(self, odd: OddRow) -> Settling:
        row, answer = odd.row, self.choices.answers.get(odd.row.key, {})
        columns = dict.fromkeys(["situation", "modifier", *odd.faults, *odd.open, *answer])
        if "per" in columns:
            columns |= dict.fromkeys(["unit", "beyond"])
        stood = {name: row.line(name) for name in columns}
        stood |= {"modifier": "", "notes": row.cells.get("notes", "")}
        errors = {name: cause for name, cause in odd.open.items() if cause != odd.faults.get(name)}
        boxes = [
            Box(name, answer.get(name, stood.get(name, "")), errors.get(name, ""))
            for name in columns
        ]
        is_left_out = row.key in self.choices.left_out
        return Settling(replace(odd, faults=odd.faults or odd.open), boxes, is_left_out)


def _controls(section: Section) -> ColumnChoice:
    layout, choice = section.layout, section.choice
    if layout is None:
        return ColumnChoice(section, [], [])
    names, values = (
        " and ".join(dict.fromkeys(pair[side].letter for pair in layout.pairs)) for side in (0, 1)
    )
    by_letter = {column.letter: str(column) for column in layout.columns}
    likely = [(column.letter, str(column)) for column in layout.candidates]
    rest = [option for option in by_letter.items() if option not in likely]
    # The first option leaves it to the reader, and says what that came to.
    situations = [("", _as_read(choice.situation, names, by_letter)), *by_letter.items()]
    modifiers = [("", _as_read(choice.modifier, values, by_letter)), *likely]
    if len(likely) > 1:
        modifiers.append((EACH, "Each of these, as entries of their own"))
    modifiers += [*rest, (NONE, "None: leave this table out")]
    if layout.question and not choice.situation:
        is_asked = layout.question.endswith("situation.")
        situations[0] = ("", "Choose…" if is_asked else "Whichever has the names")
    return ColumnChoice(
        section,
        [(value, words, value == choice.situation) for value, words in situations],
        [(value, words, value == choice.modifier) for value, words in modifiers],
    )


def _as_read(chosen: str, letters: str, by_letter: dict[str, str]) -> str:
    if chosen:
        return "Whichever fits"
    return by_letter.get(letters, letters) or "Choose…"
