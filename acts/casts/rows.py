"""One row of a table, set against the sheet that has its name."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from django.core.exceptions import ValidationError

from acts.casts.merging import Change, Merge
from acts.casts.sheets import (
    DESCRIPTION,
    GROUP,
    GROUP_KNOWN,
    KIND,
    KNOWN,
    NAME,
    NO,
    NOTES,
    NPC,
    PC,
    PLAYER,
    RETIRED,
    SPECIES,
    TAGLINE,
    VALUES,
    YES,
    Sheet,
)
from characters.sheets import names
from characters.sheets.models import Character, Description, Note
from characters.sheets.models.texts import Written
from characters.sheets.writes.portraying import TAGLINE_LIMIT
from kh_site import prose
from kh_site.prose.names import fold, means_the_creators
from kh_site.sharing.files.grid import clean, quoted
from kh_site.web.forms import check_length
from kh_site.web.grouping import GROUP_LIMIT
from kh_site.web.versions import version_of

KINDS = dict.fromkeys(["pc", "player", "players character", "player character", "character"], PC)
KINDS |= dict.fromkeys(["npc", "non player character", "nonplayer character", "non player"], NPC)
TRUTHS = dict.fromkeys(["yes", "y", "true", "1", "x", "✓", "✔", "known", "retired"], YES)
TRUTHS |= dict.fromkeys(["no", "n", "false", "0", "unknown", "hidden", "secret", "active"], NO)
LIMITS = {NAME: names.NAME_LIMIT, GROUP: GROUP_LIMIT, TAGLINE: TAGLINE_LIMIT}
TEXTS = {DESCRIPTION: Description, NOTES: Note}


class Box(NamedTuple):
    """A cell that can be mended in the preview."""

    name: str
    label: str
    text: str
    faults: list[str]


class Line(NamedTuple):
    """What changes in one column."""

    label: str
    changes: list[Change]
    is_text: bool


class Row:
    def __init__(
        self, number: int, place: str, cells: dict[str, str], sent: Mapping[str, str]
    ) -> None:
        self.number, self.place, self.cells = number, place, cells
        self.is_left_out = f"skip-{number}" in sent
        self.mended = [column for column in cells if self._box(column) in sent]
        cells |= {c: clean(sent[self._box(c)].replace("\r\n", "\n")) for c in self.mended}
        self.name = " ".join(cells[NAME].split())
        self.character: Character | None = None
        self.held = Sheet()
        self.values: dict[str, str] = {}
        #: Each of `TEXTS` that the row gives, drawn and not saved.
        self.texts: dict[str, Written] = {}
        self.remarks: list[str] = []
        self.merge: Merge

    def take_value(self, column: str, text: str) -> None:
        try:
            self.values[column] = self._read(column, text)
        except ValidationError as refusal:
            self.merge.faults[column] += refusal.messages

    def settle_values(self) -> None:
        """Fill in what follows from the cells, and drop what a table may not change."""
        values, held = self.values, self.held.values
        player = values.pop(PLAYER, "")
        if means_the_creators(player) or fold(player) in ("npc", "nobody"):
            player = ""
        if self.character and self.character.player:
            is_other = player and fold(player) != fold(held[PLAYER])
            if values.pop(KIND, PC) != PC or is_other:
                self.remarks.append(f"{held[PLAYER]} still plays them. A table hands nobody over.")
            if values.pop(KNOWN, YES) != YES:
                self.remarks.append("A Character who has a Player is always known.")
        elif player and values.setdefault(KIND, PC) == PC:
            self.remarks.append(
                f"For {player[:60]}, once you invite them or hand the Character over."
            )
        if not self.character:
            values.setdefault(KIND, NPC)
            values.setdefault(KNOWN, YES if values[KIND] == PC else NO)
        if not values.get(GROUP, held.get(GROUP)):
            values.pop(GROUP_KNOWN, None)
        elif values.get(GROUP, held.get(GROUP)) != held.get(GROUP):
            values.setdefault(GROUP_KNOWN, NO)

    @property
    def wanted(self) -> Sheet:
        return Sheet(self.held.values | self.values, self.merge.wanted)

    @cached_property
    def changes(self) -> list[Change]:
        held = self.held.values
        changed = [one for one in VALUES if self.values.get(one, held.get(one)) != held.get(one)]
        own = [Change(one, self.values[one], held.get(one, "")) for one in changed]
        return own + list(self.merge.changes)

    @property
    def version(self) -> str:
        """Of the sheet as it stands and all that would be replaced. Additions are not in it."""
        held = self.held.scores
        lists = sorted((name, sorted(terms)) for name, terms in held.lists.items() if terms)
        return version_of(
            self.character and (self.character.pk, self.held.values, held.numbers, lists),
            [change for change in self.changes if change.old],
            sorted(filter(None, self.merge.assumed)),
            self.number,
        )

    @property
    def is_odd(self) -> bool:
        return bool(self.merge.faults) and not self.is_left_out

    @property
    def boxes(self) -> list[Box]:
        faults = self.merge.faults
        return [
            Box(self._box(column), column, self.cells.get(column, ""), faults.get(column, []))
            for column in dict.fromkeys([*self.mended, *faults])
        ]

    @property
    def lines(self) -> list[Line]:
        """For a new Character, without what `badges` say."""
        said = () if self.character else (NAME, KIND, SPECIES, KNOWN, RETIRED, GROUP_KNOWN)
        by_column: dict[str, list[Change]] = {}
        for change in self.changes:
            if change.column not in said:
                by_column.setdefault(change.column, []).append(change)
        return [
            Line("Creators’ notes" if name == NOTES else name.capitalize(), changes, name in TEXTS)
            for name, changes in by_column.items()
        ]

    @property
    def badges(self) -> list[str]:
        values = self.values
        badges = [
            "Waits for a Player" if values[KIND] == PC else NPC,
            values.get(SPECIES),
            "Known to Players" if values[KNOWN] == YES else "Unknown to Players",
            "Known member" if values.get(GROUP_KNOWN) == YES else "",
            "Retired" if values.get(RETIRED) == YES else "",
        ]
        return [one for one in badges if one]

    def _box(self, column: str) -> str:
        return f"cell-{self.number}-{version_of(column)}"

    def _read(self, column: str, text: str) -> str:
        if column in TEXTS:
            check_length(text, prose.POST_LIMIT)
            self.texts[column] = TEXTS[column]()
            self.texts[column].rewrite(text)
            return text
        line = " ".join(text.split())
        if column == KIND and fold(line) not in KINDS:
            raise ValidationError(f"{quoted(line)}: write PC for a Player’s Character, or NPC.")
        if column in (KNOWN, GROUP_KNOWN, RETIRED):
            if fold(line) not in TRUTHS:
                raise ValidationError(f"{quoted(line)}: write yes or no.")
            return TRUTHS[fold(line)]
        if column in LIMITS:
            check_length(line, LIMITS[column])
        if column == NAME and (fault := names.fault_in(line) if line else "Give it a name."):
            raise ValidationError(fault)
        return KINDS[fold(line)] if column == KIND else line
