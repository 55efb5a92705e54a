"""The action resolution check, against a threshold (ARCT) or an opponent (ARCO)."""

from dataclasses import dataclass
from fractions import Fraction

from acts.rules.viviiix.table import Row
from kh_site.dice import DieSource

USUAL_MODIFIER = 3


@dataclass(frozen=True)
class Arc:
    known: int
    unknown: int
    row: Row
    #: The sum of the Creator's modifiers. It is never clamped.
    modifier: int = 0

    @property
    def is_unusual(self) -> bool:
        return abs(self.modifier) > USUAL_MODIFIER

    def toss(self, die: DieSource) -> int:
        return die(self.row.sides)

    def total(self, face: int) -> int:
        return self.known + self.unknown + self.row.modifier(face) + self.modifier

    @property
    def totals(self) -> list[int]:
        """One for each face."""
        return [self.total(face) for face in range(1, self.row.sides + 1)]


def succeeds(total: int, against: int) -> bool:
    """Whoever starts the check loses a tie."""
    return total > against


def chance(arc: Arc, against: Arc | int) -> Fraction:
    marks = against.totals if isinstance(against, Arc) else [against]
    wins = sum(succeeds(total, mark) for total in arc.totals for mark in marks)
    return Fraction(wins, arc.row.sides * len(marks))
