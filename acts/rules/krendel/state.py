"""Where a test stands. It can wait for days, so all of it goes to and from plain data."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from acts.rules.krendel import successes_in_words
from acts.rules.krendel.roll import Roll, after_counter
from acts.rules.krendel.spending import BONUS_ACTION, CANCEL, Offer

ALTERNATE_SUCCESSES = 2


class Side(StrEnum):
    ACTOR = "actor"
    TARGET = "target"
    CREATOR = "creator"


class Stage(StrEnum):
    ROLLED = "rolled"
    DEFENCE = "defence"
    COUNTERED = "countered"
    ALTERNATE = "alternate"
    DIVIDE = "divide"
    SETTLED = "settled"


CHOOSERS = {
    Stage.ROLLED: Side.ACTOR,
    Stage.DEFENCE: Side.TARGET,
    Stage.COUNTERED: Side.TARGET,
    Stage.ALTERNATE: Side.CREATOR,
    Stage.DIVIDE: Side.ACTOR,
}


@dataclass(frozen=True)
class Terms:
    """What was fixed before the die fell."""

    action: str
    skill: str
    level: int
    offers: list[Offer]
    modifier: int = 0
    power: int = 0
    #: None for an action that does no harm.
    base_damage: int | None = None
    #: Empty when nobody may counter.
    counter_skills: list[str] = field(default_factory=list)
    counter_modifier: int = 0
    #: What the target's equipment adds to a counter.
    counter_offers: list[Offer] = field(default_factory=list)


@dataclass
class Line:
    """A step of the test, to be read after its side's name. Names are left to the reader's page."""

    side: Side
    text: str
    #: Set when someone else, or a standing choice, chose for that side.
    by: str = ""


@dataclass
class State:
    terms: Terms
    roll: Roll
    stage: Stage = Stage.ROLLED
    counter: Roll | None = None
    cancelled: int = 0
    #: Karma that the actor has put into the target number.
    raised_by: int = 0
    is_alternate: bool = False
    outcome: str = ""
    lines: list[Line] = field(default_factory=list)
    #: By step and side, how each number moved. Release 1.0 kept none.
    effects: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)

    @property
    def chooser(self) -> Side | None:
        return CHOOSERS.get(self.stage)

    @property
    def successes(self) -> int:
        """What the action has to spend."""
        if self.is_alternate:
            return ALTERNATE_SUCCESSES
        return after_counter(self.roll.successes, self.cancelled)

    @property
    def die_in_hand(self) -> Roll:
        """The roll that karma would change now."""
        return self.counter if self.counter and self.stage == Stage.COUNTERED else self.roll

    @property
    def has_counter_to_correct(self) -> bool:
        """One that was rolled, or may yet be."""
        is_to_come = self.terms.counter_skills and self.stage in (Stage.ROLLED, Stage.DEFENCE)
        return bool(self.counter or is_to_come)

    @property
    def purse(self) -> int:
        """The successes that are to be divided now."""
        return self.die_in_hand.successes if self.stage == Stage.COUNTERED else self.successes

    @property
    def offers(self) -> list[Offer]:
        """What the purse can go to."""
        if self.stage != Stage.COUNTERED:
            return self.terms.offers
        cancel = Offer(CANCEL.key, CANCEL.name, CANCEL.cost, most=self.roll.successes)
        return [cancel, *self.terms.counter_offers, BONUS_ACTION]

    @property
    def owed(self) -> str:
        """The choice that is awaited, to follow "has to"."""
        return {
            Stage.ROLLED: "keep the roll or spend karma" if self.roll.hits else "answer a miss",
            Stage.DEFENCE: "choose a defence",
            Stage.COUNTERED: "settle a counter",
            Stage.ALTERNATE: "give an alternate result",
            Stage.DIVIDE: f"divide {successes_in_words(self.successes)}",
        }.get(self.stage, "")

    def credit(self, side: Side, said: int, by: str) -> None:
        """Note who made the choice that followed the first `said` lines."""
        if len(self.lines) > said and self.lines[said].side == side:
            self.lines[said].by = by

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "State":
        offers = {
            name: [Offer(**offer) for offer in data["terms"][name]]
            for name in ("offers", "counter_offers")
        }
        typed: dict[str, Any] = {
            "terms": Terms(**data["terms"] | offers),
            "roll": Roll(**data["roll"]),
            "stage": Stage(data["stage"]),
            "counter": data["counter"] and Roll(**data["counter"]),
            "lines": [Line(Side(line["side"]), line["text"], line["by"]) for line in data["lines"]],
        }
        return cls(**data | typed)
