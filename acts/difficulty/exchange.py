"""The exchange format of a difficulty list. Nothing here touches the database."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from acts.difficulty.ruling import FIELDS, Ruling
from kh_site.numbers import MINUS_SIGNS, amount, read_amount, read_whole
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.reading import Columns, Record, Table
from kh_site.sharing.files.writing import Lines

COLUMNS = Columns(
    {
        "situation": "situations, name, label, entry, title, circumstance, condition, task, what,"
        " situation name",
        "modifier": "modifiers, mod, value, difficulty, difficulty modifier, penalty, bonus,"
        " adjustment, bonus/penalty, modifier value",
        "per": "every, for every, for each, step, each, interval, increment",
        "unit": "units, measure, unit of measure",
        "beyond": "over, past, after, above, threshold, in excess of",
        "category": "categories, group, type, section, kind, cat",
        "keywords": "keyword, tags, tag, synonyms, search terms, search words, aliases",
        "notes": "note, comment, comments, remarks, remark, description, details",
    },
    required=("situation", "modifier"),
    key="entries",
)
TOTALS = {"total", "totals", "grand total", "sum"}
#: A spreadsheet's accounting formats save −2 as "(2)" or "2-".
ACCOUNTING = re.compile(r"\( ?([0-9][0-9.,]*) ?\)|([0-9][0-9.,]*) ?[-−]")


@dataclass(frozen=True)
class Line:
    ruling: Ruling
    record: Record

    def over(self, old: Ruling) -> Ruling:
        """An entry as this line leaves it: a column that the file lacks changes nothing."""
        given = {name for name in FIELDS if name in self.record.cells}
        if "per" in given and self.ruling.per is None:
            given |= {"unit", "beyond"}
        return replace(old, **{name: getattr(self.ruling, name) for name in given})


def lines_in(table: Table) -> list[Line]:
    """Every entry of a table, each once. Raises Refused with all that is wrong."""
    lines: dict[str, Line] = {}
    faults = []
    for record in table.records:
        if record is table.records[-1] and record.line("situation").casefold().strip(":") in TOTALS:
            table.remark(f"{record.place} is a total, and is left out.")
            continue
        if match := ACCOUNTING.fullmatch(record.line("modifier")):
            table.remark("A modifier written as (2) or 2- is read as −2.")
            record = replace(record, cells=record.cells | {"modifier": f"-{match[1] or match[2]}"})
        ruling, wrong = _read(record)
        faults += [record.fault(name, cause) for name, cause in wrong.items()]
        if wrong:
            continue
        first = lines.setdefault(ruling.key, Line(ruling, record))
        if differences := first.ruling.changes_to(
            replace(ruling, situation=first.ruling.situation)
        ):
            cause = (
                f"{quoted(ruling.situation)} is also at {first.record.place.lower()}, and differs"
                f" ({differences[0][:200]}). Keep one of them."
            )
            faults.append(record.fault("situation", cause))
    if faults:
        raise Refused(faults)
    return list(lines.values())


def rows_of(rulings: Iterable[Ruling]) -> Lines:
    return [[getattr(ruling, name) for name in FIELDS] for ruling in rulings]


def _read(record: Record) -> tuple[Ruling, dict[str, str]]:
    values: dict[str, Any] = {
        name: record.line(name) for name in ("situation", "unit", "category", "keywords")
    }
    wrong = {}
    for name, read in (("modifier", read_whole), ("per", read_amount), ("beyond", read_amount)):
        text = record.line(name)
        try:
            values[name] = None if record.is_blank(name) else read(_without_exponent(text[:60]))
        except ValueError as error:
            wrong[name] = str(error)
    if values.get("modifier") is None:
        values["modifier"] = 0
        wrong.setdefault("modifier", "Give a modifier, such as −2.")
    if _is_bare_penalty(record):
        number = values["modifier"]
        wrong.setdefault(
            "modifier", f"A penalty of {number} could be −{number} or +{number}. Give its sign."
        )
    if record.is_blank("unit"):
        values["unit"] = ""
    ruling = Ruling(**values, notes=record.cells.get("notes", ""))
    faults = ruling.faults()
    return ruling, wrong | {name: faults[name] for name in faults if name not in wrong}


def _without_exponent(text: str) -> str:
    """A spreadsheet's scientific format saves −1 as "-1.00E+00"."""
    figures = text.translate(MINUS_SIGNS).replace(",", ".")
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]{1,15})?[eE][+-]?0?[0-9]", figures):
        return amount(Decimal(figures))
    return text


def _is_bare_penalty(record: Record) -> bool:
    heading = record.labels.get("modifier", "").casefold()
    is_penalty = "penalty" in heading and "bonus" not in heading
    return is_penalty and record.line("modifier")[:1] in tuple("123456789")
