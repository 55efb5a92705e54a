"""From rows to entries, and to the rows that a person has to settle."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from acts.difficulty.ruling import FIELDS, LIMITS, Ruling, key_of
from acts.difficulty.tables.arranging import Arranged, Choices
from acts.difficulty.tables.headings import says_penalty
from acts.difficulty.tables.modifiers import ACCOUNTING, Modifier, read_modifier, without_exponent
from acts.difficulty.tables.rows import Row
from kh_site.numbers import read_amount
from kh_site.sharing.files.grid import quoted
from kh_site.sharing.files.reading import Record, Table

_YES = {"yes", "y", "true", "1", "x", "held", "held back"}
_SCALES = re.compile(r"(?i)\b(?:per|every) (?:\d|two|three|five|ten|hour|foot|day)")
FLAT = "is read as a flat modifier. To scale it, give one such as “−1 per 10 feet”"


@dataclass(frozen=True)
class Line:
    ruling: Ruling
    record: Record
    #: The fields that the file says anything of.
    given: frozenset[str]

    def over(self, old: Ruling) -> Ruling:
        """An entry as this line leaves it: a column that the file lacks changes nothing."""
        return replace(old, **{name: getattr(self.ruling, name) for name in self.given})

    @property
    def is_held(self) -> bool:
        return self.record.line("held").casefold() in _YES


@dataclass(frozen=True)
class OddRow:
    """One that could not be read as it stands, or that was read as something else than an entry."""

    row: Row
    #: What is wrong with it as the file has it, by column.
    faults: dict[str, str]
    #: What is still wrong, after a person's answer.
    open: dict[str, str]
    remark: str = ""


@dataclass
class Reading:
    lines: list[Line] = field(default_factory=list)
    odd: list[OddRow] = field(default_factory=list)

    @property
    def faults(self) -> list[str]:
        return [odd.row.fault(name, cause) for odd in self.odd for name, cause in odd.open.items()]


def read_entries(table: Table, *, by_list: bool = False) -> Reading:
    """With `by_list`, a situation may come once for each list that the file names."""
    choices = table.choices if isinstance(table, Arranged) else Choices()
    rows = [
        each if isinstance(each, Row) else Row(each.place, each.cells, each.labels)
        for each in table.records
    ]
    reading, lines = Reading(), dict[tuple[str, str], Line]()

    def attempt(row: Row, typed: str = "") -> tuple[tuple[str, str], Line, dict[str, str]]:
        line, faults = _read(row, typed, table)
        key = (key_of(row.line("list")) if by_list else "", line.ruling.key)
        if not faults and key in lines:
            faults = _clash(lines[key], line)
        return key, line, faults

    for row in _told_apart(rows, table):
        key, line, faults = attempt(row)
        answer, first = choices.answers.get(row.key, {}), {} if row.aside else faults
        if answer:
            cells = {name: text for name, text in answer.items() if name != "modifier"}
            key, line, faults = attempt(replace(row, cells=row.cells | cells), answer["modifier"])
        is_out = row.key in choices.left_out or bool(row.aside and not answer.get("modifier"))
        if faults and not is_out and choices.leaves_out_unread:
            is_out = True
            table.remark(f"Left out. {row.fault(*next(iter(faults.items())))}")
        is_flat = not (first or row.aside or "per" in row.cells) and _is_flat_scale(row)
        if first or row.aside or is_flat or (faults and not is_out):
            remark = row.aside or (FLAT if is_flat else "")
            reading.odd.append(OddRow(row, first, {} if is_out else faults, remark))
        if not (is_out or faults):
            lines.setdefault(key, line)
    reading.lines = list(lines.values())
    return reading


def _is_flat_scale(row: Row) -> bool:
    name = row.line("situation")
    return len(name) < 80 and bool(_SCALES.search(name)) and " " not in row.line("modifier")


def _told_apart(rows: list[Row], table: Table) -> list[Row]:
    """ "Light" under Rain and "Light" under Armour are two situations."""
    groups = defaultdict(set)
    for row in rows:
        if not row.aside:
            groups[key_of(row.line("situation"))].add(_group(row))
    told = []
    for row in rows:
        name = row.line("situation")
        if name and _group(row) and not row.aside and len(groups[key_of(name)]) > 1:
            table.remark("A name that is under two headings has its heading put before it.")
            row = replace(row, cells=row.cells | {"situation": f"{_group(row)}: {name}"})
        told.append(row)
    return told


def _group(row: Row) -> str:
    return (row.line("category") if row.may_be_cut else "") or row.group


def _clash(first: Line, line: Line) -> dict[str, str]:
    ruling = line.ruling
    differences = first.ruling.changes_to(replace(ruling, situation=first.ruling.situation))
    if not differences:
        return {}
    return {
        "situation": f"{quoted(ruling.situation)} is also at {first.record.place.lower()}, and"
        f" differs ({differences[0][:200]}). Keep one of them, or rename one."
    }


def _read(row: Row, typed: str, table: Table) -> tuple[Line, dict[str, str]]:
    """`typed` is a person's modifier, which stands as it is in place of the file's."""
    values: dict[str, Any] = {
        name: row.line(name) for name in ("situation", "category", "keywords")
    }
    values["unit"] = "" if row.is_blank("unit") else row.line("unit")
    given, wrong, notes = {name for name in FIELDS if name in row.cells}, {}, list(row.notes)
    for name in ("per", "beyond"):
        try:
            text = without_exponent(row.line(name)[:60])
            values[name] = None if row.is_blank(name) else read_amount(text)
        except ValueError as error:
            wrong[name] = str(error)
    try:
        modifier = read_modifier(typed) if typed else _modifier(row, table)
    except ValueError as error:
        modifier, wrong = Modifier(0), {"modifier": str(error)} | wrong
    if modifier.per is not None:
        scale = {"per": modifier.per, "unit": modifier.unit, "beyond": modifier.beyond}
        if not typed and any(values.get(name) not in (None, "", scale[name]) for name in scale):
            wrong["modifier"] = "It scales one way here, and another in its own columns."
        values |= scale
        given |= scale.keys()
    elif "per" in given and values.get("per") is None:
        given |= {"unit", "beyond"}
    notes.insert(0, modifier.note)
    if typed and re.search(r"[^\W\d]|\d\D+\d", written := row.line("modifier")):
        notes.insert(0, f"The table says “{written[:200]}”.")
    if row.may_be_cut and len(whole := values["situation"]) > LIMITS["situation"] and " " in whole:
        table.remark("A name of over 120 characters is cut short, and kept whole in the notes.")
        values["situation"] = _cut(whole, LIMITS["situation"])
        notes.insert(0, whole)
    if row.group and not values["category"]:
        values["category"] = _cut(row.group, LIMITS["category"])
        given.add("category")
    values["notes"] = own = row.cells.get("notes", "")
    if any(notes) and len(own) < LIMITS["notes"]:
        values["notes"] = "\n".join(dict.fromkeys(filter(None, [own, *notes])))
        if len(values["notes"]) > LIMITS["notes"]:
            table.remark("Notes of over 2,000 characters are cut short.")
            values["notes"] = values["notes"][: LIMITS["notes"] - 1] + "…"
        given.add("notes")
    ruling = Ruling(**values, modifier=modifier.value)
    faults = {name: cause for name, cause in ruling.faults().items() if name not in wrong}
    return Line(ruling, row, frozenset(given)), wrong | faults


def _modifier(row: Row, table: Table) -> Modifier:
    text = row.line("modifier")
    if row.doubt:
        raise ValueError(row.doubt)
    if text and row.is_blank("modifier"):
        raise ValueError(f"{quoted(text)} could be 0, or mean that it cannot be. Give a modifier.")
    if ACCOUNTING.fullmatch(text):
        table.remark("A modifier written as (2) or 2- is read as −2.")
    modifier = read_modifier(text)
    if row.is_turned:
        return replace(modifier, value=-modifier.value)
    if modifier.value > 0 and text[0].isdigit() and says_penalty(row.labels.get("modifier", "")):
        number = modifier.value
        raise ValueError(
            f"A penalty of {number} could be −{number} or +{number}."
            " Give its sign, or turn the table’s signs."
        )
    return modifier


def _cut(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    if sentence := re.match(r"(.{15,}?[a-z)]{2})\. [A-Z(]", text[:limit]):
        return sentence[1]
    return text[: limit - 1].rsplit(" ", 1)[0].rstrip(",;:( ") + "…"
