"""The five modifiers."""

from collections.abc import Iterable
from dataclasses import dataclass

from kh_site.numbers import signed

MAX_RANK = 10
#: Strategy, Writing and Creativity run this far either side of nought.
MAX_MARK = 3


@dataclass(frozen=True)
class Item:
    """One itemised reason for a Strategy or Difficulty modifier."""

    label: str
    value: int

    def __str__(self) -> str:
        return f"{self.label} {signed(self.value)}".strip()


@dataclass(frozen=True)
class Modifiers:
    skill: int = 0
    strategies: tuple[Item, ...] = ()
    writing: int = 0
    creativity: int = 0
    difficulties: tuple[Item, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.skill <= MAX_RANK:
            raise ValueError(f"A Skill adds from 0 to {MAX_RANK}.")
        marks = [self.writing, self.creativity, *(item.value for item in self.strategies)]
        if any(abs(mark) > MAX_MARK for mark in marks):
            raise ValueError("Strategy, Writing and Creativity run from −3 to +3.")

    @property
    def strategy(self) -> int:
        return max(-MAX_MARK, min(MAX_MARK, sum(item.value for item in self.strategies)))

    @property
    def difficulty(self) -> int:
        return sum(item.value for item in self.difficulties)

    @property
    def by_name(self) -> dict[str, int]:
        return {
            "Skill": self.skill,
            "Strategy": self.strategy,
            "Writing": self.writing,
            "Creativity": self.creativity,
            "Difficulty": self.difficulty,
        }

    @property
    def net(self) -> int:
        return sum(self.by_name.values())


def best_rank(relevant: Iterable[int]) -> int:
    """Only the highest relevant Skill counts."""
    return max(relevant, default=0)


def opposition(relevant: Iterable[int]) -> int:
    """The difficulty of acting against someone who has these relevant Ranks."""
    return -best_rank(relevant)
