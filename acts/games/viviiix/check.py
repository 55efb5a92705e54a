"""A check as the record keeps it: for Creators only, but for `public_summary`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from acts.games.viviiix.models import HouseRules, Sheet
from acts.rules.reasons import Reason, main_reason
from acts.rules.viviiix.arc import Arc, chance, succeeds
from acts.rules.viviiix.stats import KNOWN_ABOVE
from acts.rules.viviiix.table import Row
from kh_site.numbers import plain, signed


@dataclass
class Side:
    name: str
    skill: str
    known: int
    unknown: int
    row: Row
    modifiers: Sequence[tuple[str, int]] = ()
    #: These are blank for an opponent made up on the spot.
    character: str = ""
    stat: str = ""
    known_name: str = "Known"
    unknown_name: str = "Unknown"
    is_played: bool = False
    face: int | None = None

    @classmethod
    def of(
        cls, sheet: Sheet, rules: HouseRules, using: str, modifiers: Sequence[tuple[str, int]] = ()
    ) -> "Side":
        """`using` is one of `ways_to_act`."""
        skill, level, stat = ways_to_act(sheet, rules)[using]
        return cls(
            name=sheet.character.name,
            skill=skill,
            known=sheet.known[KNOWN_ABOVE[stat]],
            unknown=sheet.unknown.stats[stat],
            row=rules.table[level],
            modifiers=modifiers,
            character=sheet.character.public_id,
            stat=stat,
            known_name=rules.names[KNOWN_ABOVE[stat]],
            unknown_name=rules.names[stat],
            is_played=not sheet.character.is_npc,
        )

    @property
    def arc(self) -> Arc:
        return Arc(self.known, self.unknown, self.row, sum(v for _, v in self.modifiers))

    @property
    def roll_modifier(self) -> int | None:
        return self.row.modifier(self.face) if self.face else None

    @property
    def total(self) -> int | None:
        return self.arc.total(self.face) if self.face else None


def ways_to_act(sheet: Sheet, rules: HouseRules) -> dict[str, tuple[str, int, str]]:
    """A name, a level and an Unknown Stat for each skill, and for each stat used untrained."""
    skills = {f"skill:{s['name']}": (s["name"], s["level"], s["stat"]) for s in sheet.skills}
    return skills | {stat: (f"Untrained {rules.names[stat]}", 0, stat) for stat in KNOWN_ABOVE}


@dataclass
class Check:
    #: The Character of the Act and, in an ARCO, their opponent.
    sides: list[Side]
    threshold: int | None = None
    opponent_starts: bool = False
    is_called_off: bool = False
    #: The Players are not told of it.
    is_secret: bool = False

    @property
    def chance(self) -> Fraction:
        """That it goes the way of the first side."""
        own = self.sides[0].arc
        if self.threshold is not None:
            return chance(own, self.threshold)
        other = self.sides[1].arc
        return 1 - chance(other, own) if self.opponent_starts else chance(own, other)

    @property
    def odds(self) -> str:
        chance = self.chance
        if chance in (0, 1):
            return "Certain" if chance else "No chance"
        return (
            f"{min(99, max(1, round(100 * chance)))}% ({chance.numerator} in {chance.denominator})"
        )

    @property
    def mark(self) -> int | None:
        """What the first side has to beat."""
        return self.sides[1].total if self.threshold is None else self.threshold

    @property
    def succeeds(self) -> bool | None:
        """None until every die has fallen."""
        total, mark = self.sides[0].total, self.mark
        if total is None or mark is None:
            return None
        return self._wins(total, mark)

    @property
    def reason(self) -> Reason | None:
        """Of the Creator's modifiers, the one that mattered most."""
        total, mark = self.sides[0].total, self.mark
        if total is None or mark is None:
            return None
        theirs = [("the opponent’s modifier", -side.arc.modifier) for side in self.sides[1:]]
        modifiers = [*self.sides[0].modifiers, *theirs]
        return main_reason(modifiers, total, lambda one: 1 if self._wins(one, mark) else -1)

    def _wins(self, total: int, mark: int) -> bool:
        if self.threshold is None and self.opponent_starts:
            return not succeeds(mark, total)
        return succeeds(total, mark)

    @property
    def waiting_on(self) -> str:
        names = [] if self.is_called_off else [s.name for s in self.sides if s.face is None]
        return f"{' and '.join(names)} to toss" if names else ""

    @property
    def summary(self) -> str:
        own, mark = self.sides[0], self.mark
        if own.total is None or mark is None:
            return f"{own.skill}: {'called off' if self.is_called_off else 'not yet tossed'}."
        against = "threshold" if self.threshold is not None else f"{self.sides[1].name}’s"
        verdict = "success" if self.succeeds else "failure"
        return f"{own.skill}: {plain(own.total)} against {against} {plain(mark)}, {verdict}."

    @property
    def public_summary(self) -> str:
        """Built from what a Player may know, and never from a total or a verdict."""
        tosses = [
            f"{side.name} tossed a d{side.row.sides} for {side.skill} ({side.row.skill}): "
            f"{side.face}, a roll modifier of {signed(side.row.modifier(side.face))}."
            for side in self.sides
            if side.is_played and side.face
        ]
        return " ".join(tosses) or "No Player’s die has fallen."

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Check":
        def row(skill: int, sides: int, over: list[int]) -> Row:
            return Row(skill, sides, tuple(over))

        sides = [Side(**side | {"row": row(**side["row"])}) for side in data["sides"]]
        return replace(cls(**data), sides=sides)
