"""The exact chances of an Act, by counting."""

from dataclasses import dataclass
from fractions import Fraction

from acts.rules.kingdoms.bands import Band, Verdict, band_of, verdict_of
from kh_site.dice import Dice


@dataclass(frozen=True)
class Odds:
    #: How many of the equally likely throws give each total, lowest first.
    ways: dict[int, int]

    @classmethod
    def of(cls, dice: Dice, net: int) -> "Odds":
        sides = dice.sides
        if dice.count == 1:
            return cls({face + net: 1 for face in range(1, sides + 1)})
        if dice.count != 2:
            raise ValueError("An Act takes one die or two.")
        return cls({both + net: sides - abs(both - sides - 1) for both in range(2, 2 * sides + 1)})

    @property
    def by_band(self) -> dict[Band, Fraction]:
        counts = dict.fromkeys(Band, 0)
        for total, ways in self.ways.items():
            counts[band_of(total)] += ways
        throws = sum(counts.values())
        return {band: Fraction(count, throws) for band, count in counts.items()}

    @property
    def by_verdict(self) -> dict[Verdict, Fraction]:
        chances = dict.fromkeys(Verdict, Fraction())
        for band, chance in self.by_band.items():
            chances[verdict_of(band)] += chance
        return chances
