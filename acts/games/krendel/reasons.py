"""Why a test hit or missed, for Creators only: it names a modifier."""

from acts.desk.models import Act
from acts.rules.krendel.state import State
from acts.rules.reasons import Reason, main_reason


def reason_for(act: Act) -> Reason | None:
    state: State = act.krendel_test.state
    modifiers = [(state.terms.skill, state.terms.level), *act.details["modifiers"]]
    roll = state.roll
    return main_reason(modifiers, roll.target, lambda target: 1 if roll.face <= target else -1)
