"""The odds of a species' two dice, beside a human's."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from characters.species.built_in import SIDES
from characters.species.threshold import FIRST_SUCCESS
from kh_site.numbers import percent

HUMAN = SIDES["Human"]["Gestalt"]


@dataclass(frozen=True)
class Odds:
    sides: int
    success: Fraction
    beats_human: Fraction
    threshold = FIRST_SUCCESS

    @property
    def average(self) -> int:
        return self.sides + 1

    @property
    def success_percent(self) -> str:
        return percent(self.success)

    @property
    def beats_human_percent(self) -> str:
        return percent(self.beats_human)

    @property
    def bar(self) -> str:
        """The chance of success as an SVG length."""
        return f"{float(self.success):.1%}"


@lru_cache(maxsize=256)
def odds_of(sides: int) -> Odds:
    human_totals = [a + b for a in range(1, HUMAN + 1) for b in range(1, HUMAN + 1)]
    beats = sum((at_least(sides, total + 1) for total in human_totals), Fraction(0))
    return Odds(sides, at_least(sides, FIRST_SUCCESS), beats / len(human_totals))


def at_least(sides: int, total: int) -> Fraction:
    short = sum(min(sides, total - 1 - first) for first in range(1, min(sides, total - 2) + 1))
    return 1 - Fraction(short, sides * sides)
