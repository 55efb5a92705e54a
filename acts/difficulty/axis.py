"""A line of modifiers from hard to easy, for the pictures that compare rulings."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

MARGIN = 5
MOST_TICKS = 8


@dataclass(frozen=True)
class Spot:
    value: int
    #: As a percentage of the width, ready for an SVG attribute.
    x: str


class Axis:
    """It always has 0, and room for every value."""

    def __init__(self, values: Iterable[int]) -> None:
        every = [0, *values]
        self.step = ceil((max(every) - min(every) + 2) / MOST_TICKS)
        self.least = (min(every) - 1) // self.step * self.step
        self.most = ceil((max(every) + 1) / self.step) * self.step

    def spot(self, value: int) -> Spot:
        share = (value - self.least) / (self.most - self.least)
        return Spot(value, f"{MARGIN + share * (100 - 2 * MARGIN):.1f}%")

    @property
    def zero(self) -> Spot:
        return self.spot(0)

    @property
    def ticks(self) -> list[Spot]:
        return [self.spot(value) for value in range(self.least, self.most + 1, self.step)]
