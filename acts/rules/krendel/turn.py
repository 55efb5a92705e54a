"""What one Character has left in a round."""

from dataclasses import dataclass
from enum import StrEnum

from acts.rules.krendel import Refused


class Takes(StrEnum):
    STANDARD = "standard"
    MOVE = "move"
    TRIFLE = "trifle"


@dataclass
class Turn:
    #: Below zero, an action lost before it was had: it comes out of the next round.
    standard: int = 1
    bonus: int = 0
    move: int = 1
    free_counter: int = 1

    @property
    def has_action(self) -> bool:
        return self.standard > 0 or self.bonus > 0

    @property
    def can_counter(self) -> bool:
        return self.free_counter > 0 or self.has_action

    def spend(self, takes: Takes) -> None:
        """A standard action can be anything, so it also pays for a second move."""
        if takes == Takes.MOVE and self.move:
            self.move -= 1
        elif takes != Takes.TRIFLE:
            if not self.has_action:
                raise Refused("No action is left this round. Begin the next, or give one back.")
            self.lose_action()

    def counter(self) -> None:
        if self.free_counter:
            self.free_counter -= 1
        else:
            self.spend(Takes.STANDARD)

    def lose_action(self) -> None:
        if self.bonus:
            self.bonus -= 1
        else:
            self.standard -= 1

    def in_next_round(self) -> "Turn":
        return Turn(standard=1 + min(0, self.standard))
