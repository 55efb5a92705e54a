"""What each step of a test did to the two sides, so that a correction can take it back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from acts.rules.krendel.fighter import MOST_KARMA, Fighter
from acts.rules.krendel.state import State

COUNTER, ALTERNATE, ACTION = "counter", "alternate", "action"
WHY = "taken back by a correction"


@contextmanager
def recorded(state: State, step: str, sides: Mapping[str, Fighter]) -> Iterator[None]:
    before = {side: _numbers(fighter) for side, fighter in sides.items()}
    yield
    state.effects[step] = {
        side: {name: by for name, now in _numbers(one).items() if (by := now - before[side][name])}
        for side, one in sides.items()
    }


def take_back(state: State, step: str, sides: Mapping[str, Fighter], is_same_round: bool) -> None:
    """As far as it can be: a bonus action that has been used stays used."""
    for side, moved in state.effects.pop(step, {}).items():
        fighter = sides[side]
        if lost := -moved.get("health", 0):
            room = lost if fighter.full_health is None else fighter.full_health - fighter.health
            fighter.change("health", min(lost, room), WHY)
        fighter.change("karma", min(-moved.get("karma", 0), MOST_KARMA - fighter.karma), WHY)
        fighter.change("power", -min(moved.get("power", 0), fighter.power), WHY)
        if is_same_round and (turn := fighter.turn):
            turn.bonus = max(0, turn.bonus - moved.get("bonus", 0))
            turn.standard = min(1, turn.standard - moved.get("standard", 0))


def _numbers(fighter: Fighter) -> dict[str, int]:
    turn = {"bonus": fighter.turn.bonus, "standard": fighter.turn.standard} if fighter.turn else {}
    return {"health": fighter.health, "power": fighter.power, "karma": fighter.karma, **turn}
