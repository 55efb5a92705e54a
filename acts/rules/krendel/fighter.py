"""A Character as a test meets them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from acts.rules.krendel import Refused
from acts.rules.krendel.turn import Turn

AVERAGE_HEALTH = 8
MOST_KARMA = 5

Pool = Literal["health", "power", "karma"]


@dataclass(frozen=True)
class Change:
    pool: Pool
    before: int
    after: int
    why: str


@dataclass
class Fighter:
    skills: Mapping[str, int] = field(default_factory=dict)
    health: int = AVERAGE_HEALTH
    power: int = 0
    karma: int = 0
    #: The level of any skill that is not listed.
    other_skills: int = 0
    #: None while no round is being counted.
    turn: Turn | None = None
    actions_bought: int = 0
    changes: list[Change] = field(default_factory=list)
    full_health: int | None = None

    @property
    def is_down(self) -> bool:
        return self.health == 0

    @property
    def can_counter(self) -> bool:
        return not self.is_down and (self.turn is None or self.turn.can_counter)

    @property
    def counters_free(self) -> bool:
        return self.turn is None or self.turn.free_counter > 0

    def level(self, skill: str) -> int:
        levels = {name.casefold(): level for name, level in self.skills.items()}
        return levels.get(skill.casefold(), self.other_skills)

    def pay(self, pool: Pool, points: int, why: str) -> None:
        held = getattr(self, pool)
        if not 0 <= points <= held:
            raise Refused(f"That takes {points} {pool}, with {held} in hand.")
        self.change(pool, -points, why)

    def gain_actions(self, count: int) -> None:
        self.actions_bought += count
        if self.turn:
            self.turn.bonus += count

    def wound(self, damage: int, why: str) -> None:
        self.change("health", -min(damage, self.health), why)

    def change(self, pool: Pool, by: int, why: str) -> None:
        if by:
            before = getattr(self, pool)
            setattr(self, pool, before + by)
            self.changes.append(Change(pool, before, before + by, why))
