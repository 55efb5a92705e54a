"""A test from the die to its settlement: each method is one choice, and checks that it is due."""

from dataclasses import dataclass, replace

from acts.rules.krendel import Refused, effects, spending, successes_in_words
from acts.rules.krendel.fighter import Fighter
from acts.rules.krendel.roll import SIDES, Roll, target_number
from acts.rules.krendel.spending import Division
from acts.rules.krendel.state import Line, Side, Stage, State, Terms
from acts.rules.krendel.turn import Takes
from kh_site.dice import DieSource
from kh_site.numbers import signed

DIE_IS_SEEN = (Stage.ROLLED, Stage.DEFENCE, Stage.COUNTERED)
FAILED, STOPPED, CALLED_OFF = "Failed", "Countered: no effect", "Called off"
NEW_APPROACH = "A new approach, at a cost"


@dataclass
class Play:
    state: State
    actor: Fighter
    target: Fighter | None
    die: DieSource

    @classmethod
    def begin(
        cls,
        terms: Terms,
        actor: Fighter,
        target: Fighter | None,
        die: DieSource,
        takes: Takes = Takes.STANDARD,
    ) -> "Play":
        if actor.is_down and takes != Takes.TRIFLE:
            raise Refused("Someone who is down can only try a trifle.")
        if actor.turn:
            actor.turn.spend(takes)
        actor.pay("power", terms.power, "paid for an action")
        roll = Roll(die(SIDES), target_number(terms.level, terms.modifier))
        play = cls(State(terms, roll), actor, target, die)
        paid = f", paying {terms.power} power" if terms.power else ""
        play._say(Side.ACTOR, f"rolls {terms.skill}{paid}: {roll}")
        return play

    @property
    def chooser(self) -> Fighter:
        """Whose karma is in play."""
        return self.target if self.target and self.state.chooser == Side.TARGET else self.actor

    @property
    def may_counter(self) -> bool:
        is_open = self.state.terms.counter_skills and not self.state.counter
        return bool(is_open and self.target and self.target.can_counter)

    def move_target(self, points: int) -> None:
        """Karma moves one's own target number up, and an opponent's down."""
        roll, sign = self._spend_karma(points, "to move a target number")
        roll.target += sign * points
        if self.state.stage == Stage.ROLLED:
            self.state.raised_by += points
        self._after_karma(f"spends {points} karma on the target number: {roll}")

    def buy_successes(self, points: int) -> None:
        """Karma adds successes to one's own roll, and takes them off an opponent's."""
        if not self.state.die_in_hand.hits:
            raise Refused("Successes cannot be added to a failed roll.")
        why = "to take successes off" if self.state.stage == Stage.DEFENCE else "as successes"
        roll, sign = self._spend_karma(points, why)
        roll.bought += sign * points
        self._after_karma(f"spends {points} karma {why}: {roll}")

    def reroll(self) -> None:
        if self.state.die_in_hand.is_rerolled:
            raise Refused("This die has been re-rolled, and a re-roll stands.")
        roll, _ = self._spend_karma(1, "on a re-roll")
        roll.face, roll.is_rerolled = self.die(SIDES), True
        self._after_karma(f"spends 1 karma on a re-roll: {roll}")

    def go_on(self) -> None:
        """Keep a hit, accept a failure, let an action through, or let a failed counter go."""
        self._require(*DIE_IS_SEEN)
        state = self.state
        if state.stage == Stage.COUNTERED and state.die_in_hand.hits:
            raise Refused("Divide the counter’s successes.")
        if state.stage == Stage.DEFENCE and self.may_counter:
            self._say(Side.TARGET, "does not counter")
        if not state.roll.hits:
            self._say(Side.ACTOR, "accepts the failure")
            self._settle(FAILED)
        elif state.stage == Stage.ROLLED and self.target:
            state.stage = Stage.DEFENCE
        else:
            self._to_division()

    def ask_alternate(self) -> None:
        self._require(Stage.ROLLED)
        if self.state.roll.hits:
            raise Refused("An alternate result is only for a failed roll.")
        self._say(Side.ACTOR, "asks for an alternate result")
        self.state.stage = Stage.ALTERNATE

    def give_alternate(
        self, *, cost: str, approach: str = "", damage: int = 0, loses_action: bool = False
    ) -> None:
        """Two successes, or else the new `approach`. There is always a cost."""
        self._require(Stage.ALTERNATE)
        costs = [cost, f"{damage} damage" if damage else "", "an action" if loses_action else ""]
        if not any(costs):
            raise Refused("An alternate result always has a cost.")
        benefit = f"a new approach ({approach})" if approach else "two successes"
        self._say(Side.CREATOR, f"gives {benefit}. The cost: {'; '.join(filter(None, costs))}")
        with effects.recorded(self.state, effects.ALTERNATE, self._sides):
            self.actor.wound(damage, "the cost of an alternate result")
            if loses_action and self.actor.turn:
                self.actor.turn.lose_action()
        if approach:
            self._settle(NEW_APPROACH)
        else:
            self.state.is_alternate = True
            self._to_division()

    def counter(self, skill: str) -> None:
        self._require(Stage.DEFENCE)
        terms, target = self.state.terms, self.chooser
        if not self.may_counter:
            raise Refused("No counter is possible now.")
        if skill not in terms.counter_skills:
            raise Refused(f"This is countered with {' or '.join(terms.counter_skills)}.")
        price = "" if target.counters_free else ", giving up an action"
        if target.turn:
            target.turn.counter()
        roll = Roll(self.die(SIDES), target_number(target.level(skill), terms.counter_modifier))
        self._say(Side.TARGET, f"counters with {skill}{price}: {roll}")
        self.state.counter, self.state.stage = roll, Stage.COUNTERED

    def divide(self, division: Division, karma: int = 0) -> None:
        """Spend the successes of the action or of the counter, with `karma` as further ones."""
        self._require(Stage.DIVIDE, Stage.COUNTERED)
        step = effects.COUNTER if self.state.stage == Stage.COUNTERED else effects.ACTION
        with effects.recorded(self.state, step, self._sides):
            self._divide(division, karma)

    def call_off(self) -> None:
        if self.state.stage == Stage.SETTLED:
            raise Refused("This test is already settled.")
        self._say(Side.CREATOR, "calls the test off")
        self._settle(CALLED_OFF)

    def correct(self, modifier: int, *, is_same_round: bool = True) -> None:
        """Add a modifier that was forgotten. It changes no successes unless it turns the die.

        A turned die has its effects taken back, and is played afresh. A settled counter stands.
        """
        state, roll = self.state, self.state.roll
        did_hit = roll.hits
        state.terms = replace(state.terms, modifier=state.terms.modifier + modifier)
        roll.target += modifier
        self._say(Side.CREATOR, f"corrects the target number by {signed(modifier)}: {roll}")
        if roll.hits == did_hit or state.outcome == CALLED_OFF:
            return
        if state.stage == Stage.COUNTERED:
            state.counter = None
        if self._take_back(is_same_round):
            state.stage = Stage.ROLLED
        else:
            self._settle(f"Corrected to a {'hit' if roll.hits else 'miss'}")

    def correct_counter(self, modifier: int, *, is_same_round: bool = True) -> None:
        """The same for the counter's target number, before or after it is rolled."""
        state, counter = self.state, self.state.counter
        if not state.has_counter_to_correct:
            raise Refused("This test has no counter to correct.")
        state.terms = replace(state.terms, counter_modifier=state.terms.counter_modifier + modifier)
        said = f"corrects the counter’s target number by {signed(modifier)}"
        if counter is None:
            self._say(Side.CREATOR, said)
            return
        did_hit = counter.hits
        counter.target += modifier
        self._say(Side.CREATOR, f"{said}: {counter}")
        if counter.hits == did_hit or state.outcome == CALLED_OFF:
            return
        if not state.roll.hits:
            raise Refused("The action misses, so its counter no longer matters.")
        if self._take_back(is_same_round, effects.COUNTER):
            state.stage, state.cancelled = Stage.COUNTERED, 0
        else:
            self._settle(f"Counter corrected to a {'hit' if counter.hits else 'miss'}")

    @property
    def _sides(self) -> dict[str, Fighter]:
        both = {Side.ACTOR: self.actor, Side.TARGET: self.target}
        return {side.value: fighter for side, fighter in both.items() if fighter}

    def _take_back(self, is_same_round: bool, *further: str) -> bool:
        """Undo the outcome. Effects that were not recorded must stand, or would land twice."""
        state = self.state
        steps = [effects.ACTION] if state.outcome not in ("", FAILED, STOPPED, NEW_APPROACH) else []
        steps += [effects.ALTERNATE] if state.is_alternate or state.outcome == NEW_APPROACH else []
        if any(step not in state.effects for step in steps):
            self._say(Side.CREATOR, "has to correct the sheets by hand")
            return False
        for step in [*steps, *further]:
            effects.take_back(state, step, self._sides, is_same_round)
        if steps:
            self._say(Side.CREATOR, "takes back what the test had done")
        state.outcome, state.is_alternate = "", False
        return True

    def _divide(self, division: Division, karma: int) -> None:
        state, fighter = self.state, self.chooser
        if karma and not state.die_in_hand.hits:
            raise Refused("Successes cannot be added to a failed roll.")
        left = spending.check_division(state.offers, division, state.purse + karma)
        # Karma that would only lapse stays on the sheet.
        karma, lapsed = max(0, karma - left), max(0, left - karma)
        fighter.pay("karma", karma, "spent as successes")
        bought = spending.in_words(state.offers, division)
        if bought:
            with_karma = f" and {karma} karma" if karma else ""
            side = Side.TARGET if state.stage == Stage.COUNTERED else Side.ACTOR
            spent = successes_in_words(state.purse - lapsed)
            rest = f", and lets {lapsed} lapse" if lapsed else ""
            self._say(side, f"spends {spent}{with_karma}: {bought}{rest}")
        fighter.change("power", division.get(spending.REFUND, 0), "regained")
        fighter.gain_actions(division.get(spending.BONUS_ACTION.key, 0))
        if state.stage == Stage.COUNTERED:
            state.cancelled = division.get(spending.CANCEL.key, 0)
            self._to_division()
        else:
            self._take_effect(division)

    def _take_effect(self, division: Division) -> None:
        state = self.state
        done = []
        if state.terms.base_damage is not None:
            damage = state.terms.base_damage + division.get(spending.DAMAGE.key, 0)
            done.append(f"{damage} damage")
            if self.target and damage:
                self.target.wound(damage, f"{damage} damage")
                down = ", and is down" if self.target.is_down else ""
                self._say(Side.TARGET, f"takes {damage} damage{down}")
        others = [offer for offer in state.offers if offer != spending.DAMAGE]
        done.append(spending.in_words(others, division))
        verdict = "Succeeded at a cost" if state.is_alternate else "Succeeded"
        self._settle(": ".join(filter(None, [verdict, ", ".join(filter(None, done))])))

    def _spend_karma(self, points: int, why: str) -> tuple[Roll, int]:
        self._require(*DIE_IS_SEEN)
        if points < 1:
            raise Refused("Spend at least 1 karma.")
        self.chooser.pay("karma", points, f"spent {why}")
        return self.state.die_in_hand, -1 if self.state.stage == Stage.DEFENCE else 1

    def _after_karma(self, text: str) -> None:
        state = self.state
        self._say(Side.ACTOR if state.stage == Stage.ROLLED else Side.TARGET, text)
        if state.stage == Stage.DEFENCE and not state.roll.hits:
            state.stage = Stage.ROLLED
        elif state.stage == Stage.DEFENCE and not state.successes:
            self._to_division()

    def _to_division(self) -> None:
        if self.state.successes:
            self.state.stage = Stage.DIVIDE
        else:
            self._settle(STOPPED)

    def _settle(self, outcome: str) -> None:
        self.state.stage, self.state.outcome = Stage.SETTLED, outcome

    def _require(self, *stages: Stage) -> None:
        if self.state.stage not in stages:
            raise Refused("That choice is not open at this point of the test.")

    def _say(self, side: Side, text: str) -> None:
        self.state.lines.append(Line(side, text))
