"""One d10 against a target number, and its exact odds."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from acts.rules.krendel import successes_in_words
from kh_site.numbers import plain

SIDES = 10
BASE_TARGET = 4
FACES = range(1, SIDES + 1)


def target_number(level: int, modifier: int = 0) -> int:
    return BASE_TARGET + level + modifier


@dataclass
class Roll:
    face: int
    target: int
    #: Successes bought with karma, less those that the other side's karma took off.
    bought: int = 0
    is_rerolled: bool = False

    @property
    def hits(self) -> bool:
        return self.face <= self.target

    @property
    def successes(self) -> int:
        return max(0, self.face + self.bought) if self.hits else 0

    @property
    def short_by(self) -> int:
        """How far the target number must rise for this to hit."""
        return max(0, self.face - self.target)

    def __str__(self) -> str:
        outcome = successes_in_words(self.successes) if self.hits else "a miss"
        return f"{self.face} against TN {plain(self.target)}, {outcome}"


def after_counter(successes: int, countered: int) -> int:
    return max(0, successes - countered)


def odds(target: int, counter_target: int | None = None) -> dict[int, Fraction]:
    """The chance of each number of successes from 0 to 10, after a counter and before karma."""
    counters = [0] if counter_target is None else _outcomes(counter_target)
    ways = Counter(after_counter(made, off) for made in _outcomes(target) for off in counters)
    return {left: Fraction(ways[left], ways.total()) for left in range(SIDES + 1)}


def _outcomes(target: int) -> list[int]:
    return [Roll(face, target).successes for face in FACES]
