"""Choices made in advance, so that a test need not wait a day for each."""

from dataclasses import asdict, dataclass
from typing import Any

from acts.rules.krendel import spending
from acts.rules.krendel.play import Play
from acts.rules.krendel.state import Side, Stage

ASK = "ask"
ACCEPT, ALTERNATE = "accept", "alternate"
BEST, NEVER = "best", "never"
#: Before a skill's name, so that a skill may be called anything.
WITH = "with:"
FREE_ONLY, GIVE_UP_ACTION = "free", "action"
BY_STANDING_CHOICE = "standing choice"

_MAIN = [spending.DAMAGE.key, spending.INFORMATION.key]
#: What each standing division buys, first to last.
PRIORITIES = {
    "main": [*_MAIN, spending.REFUND, spending.BONUS_ACTION.key],
    "action": [spending.BONUS_ACTION.key, *_MAIN, spending.REFUND],
    "refund": [spending.REFUND, *_MAIN, spending.BONUS_ACTION.key],
}


@dataclass(frozen=True)
class Standing:
    """A field left at None defers to the choices beneath, and at last to asking."""

    #: The most karma to spend on the target number to turn a miss.
    karma_to_hit: int | None = None
    on_miss: str | None = None
    divide: str | None = None
    counter: str | None = None
    further_counter: str | None = None

    def over(self, beneath: "Standing") -> "Standing":
        return Standing(**beneath.to_data() | self.to_data())

    def to_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


#: How an NPC plays unless the Creator says otherwise.
PLAINLY = Standing(on_miss=ACCEPT, divide="main", counter=BEST, further_counter=FREE_ONLY)


def run_on(play: Play, actor: Standing, target: Standing) -> None:
    """Carry the test as far as it goes without asking anyone."""
    state = play.state
    while state.chooser in (Side.ACTOR, Side.TARGET):
        if _forced(play):
            continue
        side, said = state.chooser, len(state.lines)
        if not _chosen(play, actor if side == Side.ACTOR else target):
            return
        state.credit(side, said, BY_STANDING_CHOICE)


def best_counter(play: Play) -> str:
    return max(play.state.terms.counter_skills, key=play.chooser.level)


def _forced(play: Play) -> bool:
    """Make the step if there is nothing to choose."""
    state, stage = play.state, play.state.stage
    if stage == Stage.DIVIDE or (stage == Stage.COUNTERED and state.die_in_hand.hits):
        karma = play.chooser.karma if state.die_in_hand.hits else 0
        within_reach = [o.key for o in state.offers if o.affordable(state.purse + karma)]
        if within_reach and (karma or within_reach[1:] or _is_optional(within_reach[0])):
            return False
        play.divide(spending.fill(state.offers, within_reach, state.purse))
        return True
    is_miss = stage == Stage.ROLLED and not state.roll.hits
    can_counter = stage == Stage.DEFENCE and play.may_counter
    karma_helps = play.chooser.karma and not (stage == Stage.DEFENCE and play.chooser.is_down)
    if is_miss or can_counter or karma_helps:
        return False
    play.go_on()
    return True


def _is_optional(key: str) -> bool:
    """Nobody turns down an action's main effect or a gift, but an item's option may be unwanted."""
    return key not in [*PRIORITIES["main"], spending.CANCEL.key]


def _chosen(play: Play, standing: Standing) -> bool:
    """Make the step if a standing choice covers it."""
    state = play.state
    if state.stage == Stage.ROLLED and not state.roll.hits:
        return _answer_miss(play, standing)
    if state.chooser == Side.ACTOR:
        if standing.divide not in PRIORITIES:
            return False
        priorities = PRIORITIES[standing.divide]
    else:
        if standing.counter in (None, ASK):
            return False
        priorities = [spending.CANCEL.key, spending.BONUS_ACTION.key]
    if state.stage == Stage.DEFENCE:
        return _defend(play, standing)
    if state.stage == Stage.ROLLED or not state.purse:
        play.go_on()
    else:
        play.divide(spending.fill(state.offers, priorities, state.purse))
    return True


def _answer_miss(play: Play, standing: Standing) -> bool:
    short_by = play.state.roll.short_by
    if short_by <= min(play.actor.karma, (standing.karma_to_hit or 0) - play.state.raised_by):
        play.move_target(short_by)
    elif standing.on_miss == ACCEPT:
        play.go_on()
    elif standing.on_miss == ALTERNATE:
        play.ask_alternate()
    else:
        return False
    return True


def _defend(play: Play, standing: Standing) -> bool:
    is_free = play.chooser.counters_free
    if not is_free and play.may_counter and standing.further_counter == ASK:
        return False
    will_pay = is_free or standing.further_counter == GIVE_UP_ACTION
    if standing.counter == NEVER or not (play.may_counter and will_pay):
        play.go_on()
        return True
    allowed = {WITH + skill.casefold(): skill for skill in play.state.terms.counter_skills}
    skill = (allowed | {BEST: best_counter(play)}).get((standing.counter or "").casefold())
    if skill:
        play.counter(skill)
    return skill is not None
