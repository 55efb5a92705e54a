"""Difficulty lists, with their history and their uses."""

from collections.abc import Iterator
from typing import Any

from acts.difficulty.models import (
    RECENT_KEPT,
    DifficultyList,
    Entry,
    EntryChange,
    SceneModifier,
    Use,
)
from acts.difficulty.ruling import LIMITS, MAX_MODIFIER, MAX_VALUE, Ruling
from acts.land_files.tables.characters import GIVEN, NOT_SHARED, SHAREABLE
from acts.land_format.ids import ID, Export, Import
from acts.land_format.shapes import (
    Amount,
    Flag,
    Invalid,
    ListOf,
    Matching,
    Maybe,
    Pair,
    PublicId,
    Record,
    Ref,
    Text,
    Whole,
)
from acts.land_format.table import ROWS_AT_ONCE, Table, Values

VALUE = Whole(-MAX_VALUE, MAX_VALUE)
THEIRS = Record(
    {name: Text(limit) for name, limit in LIMITS.items()}
    | {"per": Maybe(Amount(str)), "beyond": Maybe(Amount(str))}
    | {"modifier": Whole(-MAX_MODIFIER, MAX_MODIFIER), "is_retired": Flag()}
)
_FOLLOWING = "It comes in as the Land's own, as when a Land stops following a list."


class Page(Matching):
    """The address of an Act or a scene. It is shown as a link, so it can be nothing else."""

    def __init__(self) -> None:
        super().__init__(f"(/(desk/acts|scenes)/{ID}/)?", "the address of an Act or a scene")

    def write(self, value: Any, export: Export) -> Any:
        return value if self.pattern.fullmatch(value) else ""

    def read(self, value: Any, run: Import) -> Any:
        address = run.readdress(super().read(value, run))
        return "" if address == value else address


class Merges(Table):
    """Apart from the entries, since one may be merged into a later one."""

    def __init__(self) -> None:
        both = {"entry": Ref("entries"), "into": Ref("entries")}
        super().__init__("merged-entries", Entry, "land", "", both)
        self.key, self.is_public = "", False

    def lines(self, export: Export) -> Iterator[Values]:
        merged = self.rows_in(export.land).filter(merged_into__land=export.land)
        for entry, into in merged.values_list("pk", "merged_into").iterator(ROWS_AT_ONCE):
            yield self.record.write({"entry": entry, "into": into}, export)

    def new_row(self, values: Values, run: Import) -> Any:
        return Entry(pk=values["entry"], merged_into_id=values["into"])

    def insert(self, rows: list[Any]) -> None:
        Entry.objects.bulk_update(rows, ["merged_into"])


def _check_ruling(ruling: Ruling) -> None:
    for name, fault in ruling.faults().items():
        raise Invalid(f"its {name} is wrong: {fault.removesuffix('.')}")


def _finish_entry(entry: Entry, run: Import) -> None:
    _check_ruling(entry.ruling)
    if entry.theirs:
        _check_ruling(entry.their_ruling)
    entry.take(entry.ruling)
    del entry.recent[RECENT_KEPT:]


TABLES = [
    Table(
        "lists",
        DifficultyList,
        "land",
        f"{SHAREABLE} is_home is_shown is_credited",
        {"given": GIVEN},
        rebuilt="stamp",
        left_out=NOT_SHARED | {"withdrawn": "It is for those who follow its link."},
    ),
    Table(
        "entries",
        Entry,
        "land",
        """list situation modifier per unit beyond category keywords notes is_held retired_at
        lasting_id theirs added_by added_at recent use_count""",
        {
            "theirs": Maybe(THEIRS),
            "recent": ListOf(Pair(VALUE, Maybe(Amount(str)))),
        },
        finish=_finish_entry,
        rebuilt="key likeness merged_into",
        left_out=dict.fromkeys(["is_followed", "origin", "is_overridden"], _FOLLOWING),
    ),
    Merges(),
    Table("entry-changes", EntryChange, "entry__land", "entry actor summary changed_at"),
    Table(
        "entry-uses",
        Use,
        "land",
        """entry actor value listed_value quantity label act page=url question order terms occasion
        made_entry used_at""",
        {
            "act": PublicId(),
            "page": Page(),
            "value": VALUE,
            "listed_value": Whole(-(2**31) + 1, 2**31 - 1),
        },
    ),
    Table(
        "scene-modifiers", SceneModifier, "scene__land", "scene label value entry", {"value": VALUE}
    ),
]
