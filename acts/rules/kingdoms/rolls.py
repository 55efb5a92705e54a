"""Which dice an Act takes, and what they came to."""

from dataclasses import dataclass
from enum import Enum

from acts.rules.kingdoms.bands import Band, band_of, verdict_of
from acts.rules.kingdoms.modifiers import Modifiers
from kh_site.dice import Dice, DieSource


class Natural(Enum):
    HIGH = "high"
    LOW = "low"

    @property
    def band(self) -> Band:
        """What the Creator may read it as."""
        return Band.POSITIVE if self is Natural.HIGH else Band.NEGATIVE


class Effect(Enum):
    DECIDED = "made the difference"
    HELPED = "helped"
    HURT = "hurt"


@dataclass(frozen=True)
class Influence:
    modifier: str
    effect: Effect
    value: int
    total_without: int


def dice_for(sides: int, *, rank: int, comes_naturally: bool = False) -> Dice:
    """Two dice with a Skill or by nature, and one without."""
    return Dice(2 if rank or comes_naturally else 1, sides)


@dataclass(frozen=True)
class Roll:
    dice: Dice
    faces: tuple[int, ...]
    modifiers: Modifiers

    def __post_init__(self) -> None:
        in_range = all(1 <= face <= self.dice.sides for face in self.faces)
        if len(self.faces) != self.dice.count or not in_range:
            raise ValueError(f"{self.dice} cannot show {self.faces}.")

    @property
    def total(self) -> int:
        return sum(self.faces) + self.modifiers.net

    @property
    def band(self) -> Band:
        return band_of(self.total)

    @property
    def natural(self) -> Natural | None:
        """Flagged for the Creator, and never applied."""
        if self.faces == (self.dice.sides, self.dice.sides):
            return Natural.HIGH
        return Natural.LOW if self.faces == (1, 1) else None

    @property
    def influences(self) -> list[Influence]:
        """Those that made the difference, then those that only changed the band."""
        found = []
        for name, value in self.modifiers.by_name.items():
            without = self.total - value
            if verdict_of(band_of(without)) is not verdict_of(self.band):
                found.append(Influence(name, Effect.DECIDED, value, without))
            elif band_of(without) is not self.band:
                effect = Effect.HELPED if value > 0 else Effect.HURT
                found.append(Influence(name, effect, value, without))
        return sorted(found, key=lambda one: (one.effect is not Effect.DECIDED, -abs(one.value)))


def roll(dice: Dice, modifiers: Modifiers, die: DieSource) -> Roll:
    return Roll(dice, dice.roll(die), modifiers)
