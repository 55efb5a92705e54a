"""Dice. Whoever rolls them hands in the source of the faces."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from kh_site.numbers import MINUS_SIGNS, signed

MAX_COUNT = 100
MAX_SIDES = 1000
MAX_BONUS = 1000

#: Given a number of sides, returns one face.
DieSource = Callable[[int], int]

_random = secrets.SystemRandom()
_NOTATION = re.compile(r"([0-9]{1,6})?\s*d\s*([0-9]{1,6})(?:\s*([+-])\s*([0-9]{1,6}))?", re.I)


def system_die(sides: int) -> int:
    """A face from the operating system's randomness."""
    return _random.randint(1, sides)


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    bonus: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_COUNT:
            raise ValueError(f"Roll from 1 to {MAX_COUNT} dice.")
        if not 2 <= self.sides <= MAX_SIDES:
            raise ValueError(f"A die has from 2 to {MAX_SIDES} sides.")
        if abs(self.bonus) > MAX_BONUS:
            raise ValueError(f"Add or take away {MAX_BONUS} at most.")

    @classmethod
    def read(cls, text: str) -> "Dice":
        """Read "2d10", "2 D 13", "d6" or "3d6−1". Raises ValueError, saying what is allowed."""
        match = _NOTATION.fullmatch(text.translate(MINUS_SIGNS).strip())
        if not match:
            raise ValueError("Write dice as 2d10, d6 or 3d6+1.")
        count, sides, sign, bonus = match.groups()
        return cls(int(count or 1), int(sides), int(sign + bonus) if bonus else 0)

    def roll(self, die: DieSource) -> tuple[int, ...]:
        return tuple(die(self.sides) for _ in range(self.count))

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}{signed(self.bonus) if self.bonus else ''}"
