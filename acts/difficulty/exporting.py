"""A list, or all of a Land's lists, as the rows of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from acts.difficulty.exchange import COLUMNS, rows_of
from acts.difficulty.importing import precedence
from acts.difficulty.models import Entry
from acts.difficulty.ruling import LIMITS, Ruling
from acts.difficulty.tables.arranging import TOTALS
from kh_site.sharing.files.reading import Columns
from kh_site.sharing.files.writing import Cell, Lines


@dataclass(frozen=True)
class Export:
    columns: Columns
    rows: Lines
    held_left_out: int


def export_of(
    entries: Iterable[Entry], *, with_held: bool, names_lists: bool = False, as_json: bool = False
) -> Export:
    """It has a `list` column if that is asked for, or if a situation is in two lists."""
    every = sorted(entries, key=lambda entry: entry.pk)
    kept = [entry for entry in every if with_held or not entry.is_held]
    if kept and kept[-1].key.strip(":") in TOTALS and _is_the_sum(kept):
        # Last, it would be read back as a spreadsheet's total.
        kept.insert(0, kept.pop())
    rulings = _named_apart(kept)
    more: dict[str, list[Cell]] = {}
    has_twins = len({ruling.key for ruling in rulings}) < len(kept)
    if has_twins or (names_lists and len({entry.list_id for entry in kept}) > 1):
        more["list"] = [entry.list.name for entry in kept]
    if any(entry.is_held for entry in kept):
        yes, no = (True, False) if as_json else ("yes", "")
        more["held"] = [yes if entry.is_held else no for entry in kept]
    if as_json:
        more["id"] = [entry.lasting_id for entry in kept]
    rows = [[*row, *rest] for row, *rest in zip(rows_of(rulings), *more.values(), strict=True)]
    columns = replace(COLUMNS, names=COLUMNS.names | dict.fromkeys(more, ""))
    return Export(columns, rows, len(every) - len(kept))


def _is_the_sum(entries: list[Entry]) -> bool:
    return entries[-1].modifier == sum(entry.modifier for entry in entries[:-1])


def _named_apart(entries: list[Entry]) -> list[Ruling]:
    """A followed list can come to have two entries of one name. The second gets a number."""
    used, rulings = set(), {}
    for entry in sorted(entries, key=precedence):
        ruling, number = entry.ruling, 1
        while (entry.list_id, ruling.key) in used:
            number += 1
            name = f"{entry.situation[: LIMITS['situation'] - 8]} ({number})"
            ruling = replace(ruling, situation=name)
        used.add((entry.list_id, ruling.key))
        rulings[entry.pk] = ruling
    return [rulings[entry.pk] for entry in entries]
