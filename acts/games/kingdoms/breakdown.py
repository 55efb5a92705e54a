"""An Act's dice and modifiers, in the form that the record keeps."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from acts.rules.kingdoms.bands import Band, Verdict, band_of, verdict_of
from acts.rules.kingdoms.modifiers import Item, Modifiers
from acts.rules.kingdoms.rolls import Natural, Roll
from acts.rules.reasons import Reason, main_reason
from kh_site.dice import Dice
from kh_site.numbers import plain, signed

ITEMISED = ("relevant", "strategies", "rulings", "conditions", "opponents")
SIGNS = {Verdict.FAILURE: -1, Verdict.INCONCLUSIVE: 0, Verdict.SUCCESS: 1}


@dataclass(frozen=True)
class RollBreakdown:
    dice: Dice
    species: str
    trait: str
    #: The relevant Skills and their Ranks, the one that counts first.
    relevant: tuple[Item, ...]
    comes_naturally: bool
    strategies: tuple[Item, ...]
    writing: int
    creativity: int
    creation: str
    #: The three kinds of difficulty: from the Land's lists, from the sheet, from an opponent.
    rulings: tuple[Item, ...]
    conditions: tuple[Item, ...]
    opponents: tuple[Item, ...]
    #: The labels of the rulings that were the scene's modifiers.
    from_scene: tuple[str, ...] = ()
    is_contest: bool = False
    #: The other side of a contest. For Creators only, so it is in no summary.
    foe: str = ""
    #: Whether the creation had earned Creativity before.
    is_repeat: bool = False
    #: Empty until it is rolled.
    faces: tuple[int, ...] = ()
    #: Whether the Creator reads a natural as such. None until they have said.
    takes_natural: bool | None = None

    @classmethod
    def read(cls, details: Mapping[str, Any]) -> "RollBreakdown":
        rebuilt: dict[str, Any] = {
            "dice": Dice(**details["dice"]),
            "faces": tuple(details["faces"]),
            "from_scene": tuple(details.get("from_scene", ())),
            **{name: tuple(Item(**item) for item in details[name]) for name in ITEMISED},
        }
        return cls(**{**details, **rebuilt})

    @property
    def details(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def skill(self) -> str:
        return self.relevant[0].label if self.relevant else ""

    @cached_property
    def modifiers(self) -> Modifiers:
        return Modifiers(
            skill=self.relevant[0].value if self.relevant else 0,
            strategies=self.strategies,
            writing=self.writing,
            creativity=self.creativity,
            difficulties=self.opponents + self.conditions + self.rulings,
        )

    @cached_property
    def roll(self) -> Roll:
        return Roll(self.dice, self.faces, self.modifiers)

    @property
    def natural_matters(self) -> bool:
        """Whether the Creator has a choice: the total is not already as good, or as bad."""
        natural, bands = self.roll.natural, list(Band)
        if natural is None:
            return False
        gap = bands.index(natural.band) - bands.index(self.roll.band)
        return gap > 0 if natural is Natural.HIGH else gap < 0

    @property
    def band(self) -> Band:
        if self.takes_natural and self.natural_matters and self.roll.natural:
            return self.roll.natural.band
        return band_of(self.roll.total)

    @property
    def verdict(self) -> str:
        return verdict_of(self.band).value

    @property
    def is_utter_failure(self) -> bool:
        return self.band is Band.UTTER_FAILURE

    @property
    def parts(self) -> list[str]:
        """Each modifier with its label."""
        given = self.modifiers
        parts = [str(self.relevant[0]) if self.relevant else self._basis]
        if self.strategies:
            why = _listed(self.strategies) if self.strategies[1:] else self.strategies[0].label
            parts.append(f"Strategy {signed(given.strategy)}" + (f" ({why})" if why else ""))
        if self.writing:
            parts.append(f"Writing {signed(self.writing)}")
        if self.creativity:
            named = f" ({self.creation})" if self.creation else ""
            parts.append(f"Creativity {signed(self.creativity)}{named}")
        return parts + [str(item) for item in given.difficulties]

    @property
    def reason(self) -> Reason | None:
        given = self.modifiers
        modifiers = [
            (self.skill, given.skill),
            ("Strategy", given.strategy),
            ("Writing", self.writing),
            ("Creativity", self.creativity),
            *((_theirs(item), item.value) for item in self.opponents),
            *((item.label, item.value) for item in self.conditions + self.rulings),
        ]
        return main_reason(
            modifiers, self.roll.total, lambda total: SIGNS[verdict_of(band_of(total))], band_of
        )

    @property
    def summary(self) -> str:
        roll = self.roll
        natural = f", natural {roll.natural.value}" if roll.natural else ""
        shown = " and ".join(map(str, self.faces))
        return (
            f"{plain(roll.total)}, {self.band}{natural} "
            f"({self.dice} showing {shown}; {'; '.join(self.parts)})"
        )

    def changes_from(self, old: "RollBreakdown") -> list[str]:
        before, after = old._judged, self._judged
        return [
            f"{name}: {before[name]} → {now}" for name, now in after.items() if now != before[name]
        ]

    @property
    def _basis(self) -> str:
        basis = "By nature" if self.comes_naturally else "Untrained"
        return f"{basis} ({self.trait})" if self.trait else basis

    @property
    def _judged(self) -> dict[str, str]:
        return {
            "Skill": str(self.relevant[0]) if self.relevant else self._basis,
            "Strategy": _listed(self.strategies),
            "Writing": signed(self.writing),
            "Creativity": str(Item(self.creation, self.creativity)),
            "Difficulty": _listed(self.modifiers.difficulties),
        }


def _listed(items: tuple[Item, ...]) -> str:
    return ", ".join(map(str, items)) or "none"


def _theirs(opponent: Item) -> str:
    """Turns "Against Parry" into "the opponent’s Parry"."""
    return f"the opponent’s {opponent.label.removeprefix('Against ').removeprefix('Opponent’s ')}"
