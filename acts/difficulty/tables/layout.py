"""Which of a table's columns holds what."""

from dataclasses import dataclass, field
from functools import cached_property

from django.utils.text import Truncator

from acts.difficulty.tables.footnotes import without_marks
from acts.difficulty.tables.headings import EXPORTED, NAMED, is_counter, names_a_modifier
from acts.difficulty.tables.parts import Part, is_number
from kh_site.sharing.files.grid import Refused, letter, quoted
from kh_site.sharing.files.reading import plain

#: In place of a modifier's column: each that could be, or none.
EACH, NONE = "each", "none"
SAMPLED = 200


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    #: Its first cells that have anything in them.
    cells: list[str]

    @cached_property
    def name(self) -> str | None:
        return EXPORTED.name_of(self.heading)

    @property
    def is_exact(self) -> bool:
        return plain(self.heading[:100]) == self.name

    @cached_property
    def numbers(self) -> list[str]:
        return [cell for cell in self.cells if is_number(cell)]

    @property
    def is_numeric(self) -> bool:
        return bool(self.numbers) and len(self.numbers) * 2 >= len(self.cells)

    @property
    def is_signed(self) -> bool:
        return any(cell[0] in "+-−–—‑" for cell in self.numbers)

    @property
    def letter(self) -> str:
        return letter(self.at)

    def __str__(self) -> str:
        cells = (Truncator(" ".join(cell.split())).chars(18) for cell in self.cells[:3])
        sample = ", ".join(cells)
        return f"{self.letter}: {without_marks(self.heading)[:40] or 'no heading'} ({sample})"


@dataclass
class Layout:
    part: Part
    columns: list[Column]
    #: Those that could be the modifier.
    candidates: list[Column]
    #: The situation's and the modifier's. Tables that are printed side by side have several.
    pairs: list[tuple[Column, Column]] = field(default_factory=list)
    #: The other columns that are read, by name.
    others: dict[str, Column] = field(default_factory=dict)
    #: Those that are not.
    spare: list[Column] = field(default_factory=list)
    #: What a person has to say before it can be read.
    question: str = ""

    @property
    def is_each(self) -> bool:
        return len(self.pairs) > 1 and self.pairs[0][0] == self.pairs[1][0]


def layout_of(part: Part, situation: str = "", modifier: str = "") -> Layout:
    """Either column may be chosen, by its heading or its letter."""
    sample = ([row for row in part.rows if row.is_data] or part.rows)[:SAMPLED]
    every = [
        Column(at, part.heading(at), [row[at] for row in sample if row[at]])
        for at in range(part.width)
    ]
    columns = [column for column in every if column.heading or column.cells]
    layout = Layout(part, columns, _candidates(part, columns))
    if modifier == NONE:
        return layout
    named = column_called(columns, situation)
    chosen = column_called(columns, modifier)
    values = [chosen] if chosen else [each for each in layout.candidates if each != named]
    if not chosen and modifier != EACH and len(values) > 1:
        layout.pairs = _side_by_side(columns, values)
        if not layout.pairs:
            layout.question = _which(part, values, "modifier")
    elif values and not modifier and len(columns) > 2 and not _is_likely(values[0]):
        lacks = [name for name in NAMED.required if name not in (each.name for each in columns)]
        layout.question = (
            f"{_where(part)} has no {' or '.join(map(quoted, lacks))} column."
            f" The numbers in {part.label(values[0].at)} could be the modifier."
        )
    elif values:
        names = [named] if named and named != chosen else _names(part, columns, values)
        if len(names) > 1:
            layout.question = _which(part, names, "situation")
        elif names:
            layout.pairs = [(names[0], each) for each in values]
    if layout.pairs:
        _place_others(layout)
    return layout


def column_called(columns: list[Column], wanted: str) -> Column | None:
    if not wanted or wanted in (EACH, NONE):
        return None
    by_letter = [each for each in columns if each.letter == wanted]
    by_name = [each for each in columns if plain(without_marks(each.heading)) == plain(wanted)]
    by_either = [each for each in columns if each.letter == wanted.upper()]
    return next(iter(by_letter or (by_name if plain(wanted) else []) or by_either), None)


def _candidates(part: Part, columns: list[Column]) -> list[Column]:
    known = [each for each in columns if each.name == "modifier"]
    exact = [each for each in known if each.is_exact]
    if part.is_named and (found := exact or [each for each in known if each.numbers]):
        # The right half of a table that is printed in two may word its heading otherwise.
        return found
    free = [each for each in columns if not (each.is_exact and each.name != "modifier")]
    numeric = [each for each in free if each.is_numeric and not is_counter(each.heading)]
    hinted = [each for each in free if names_a_modifier(each.heading)]
    likely = [each for each in free if each in hinted and each.numbers]
    if likely and exact:
        return exact
    likely += [each for each in numeric if each.is_signed and each not in likely]
    return sorted(likely or numeric or hinted[-1:], key=lambda each: each.at)


def _names(part: Part, columns: list[Column], values: list[Column]) -> list[Column]:
    rest = [each for each in columns if each not in values]
    known = [each for each in rest if each.name == "situation"]
    if known:
        return [each for each in known if each.is_exact] or known[: None if part.is_named else 1]
    texts = [each for each in rest if each.cells and not is_counter(each.heading)]
    texts = [each for each in texts if not each.is_numeric] or texts or rest
    # The first that tells the rows apart, and one with no other use before one that has.
    most = max((len(set(each.cells)) for each in texts), default=0)
    texts.sort(key=lambda each: (len(set(each.cells)) < most * 0.8, each.name == "notes"))
    return texts[:1]


def _side_by_side(columns: list[Column], values: list[Column]) -> list[tuple[Column, Column]]:
    if len(columns) < 2 * len(values) or any(each.at == values[0].at + 1 for each in values):
        return []
    last_words = {tuple(without_marks(each.heading).casefold().split()[-1:]) for each in values}
    by_place = {each.at: each for each in columns if each not in values}
    for side in (-1, 1):
        pairs = [(by_place[each.at + side], each) for each in values if each.at + side in by_place]
        if len(last_words) == 1 and len(pairs) == len(values) == len(by_place):
            return pairs
    return []


def _place_others(layout: Layout) -> None:
    part, taken = layout.part, [each for pair in layout.pairs for each in pair]
    rest = [each for each in layout.columns if each not in taken]
    exact = {each.name for each in layout.columns if each.is_exact}
    is_ours = exact >= set(NAMED.names)
    # In a rulebook's table, "Step" or "Over" need not be about scaling.
    scales = part.is_named or any(each.name == "unit" for each in rest)
    for column in rest:
        name = column.name
        if (
            name in (None, *NAMED.required)
            or (name in exact and not column.is_exact)
            or (name in ("list", "id") and not is_ours)
            or (name in ("per", "beyond") and not (scales or column.is_exact))
        ):
            layout.spare.append(column)
        elif name in layout.others:
            if part.is_named and name in ("per", "unit", "beyond"):
                pair = [layout.others[name], column]
                raise Refused(f"{_which(part, pair, name)} Rename or remove one.")
            layout.spare.append(column)
        elif name:
            layout.others[name] = column
    first = layout.spare[0] if layout.spare else None
    if first and not part.is_named and first.at < layout.pairs[0][0].at and not first.numbers:
        is_group = len(set(first.cells)) < len(layout.pairs[0][0].cells)
        if is_group and first.cells and "category" not in layout.others:
            layout.others["category"] = layout.spare.pop(0)


def _which(part: Part, columns: list[Column], name: str) -> str:
    *first, last = (part.label(each.at) for each in columns[:12])
    return f"{_where(part)}: {', '.join(first)} and {last} could each be the {name}."


def _where(part: Part) -> str:
    row = part.header or part.rows[0]
    return f"{part.grid.place} {row.number}" if row.number else part.title or "The JSON"


def _is_likely(column: Column) -> bool:
    return column.is_signed or names_a_modifier(column.heading)
