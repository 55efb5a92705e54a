"""The buttons that a test offers to whoever must choose."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import methodcaller

from acts.games.krendel.plan import percent
from acts.games.krendel.writes.playing import Move
from acts.rules.krendel import successes_in_words
from acts.rules.krendel.play import Play
from acts.rules.krendel.roll import odds, target_number
from acts.rules.krendel.state import Stage
from kh_site.numbers import plain
from kh_site.web.versions import Stale, check_version, version_of


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    note: str
    move: Move
    karma: int = 0
    #: A counter's price and odds can change while its test stands still.
    is_counter: bool = False

    @property
    def version(self) -> str:
        return version_of(self.note)


def move_as_shown(key: str, version: str | None) -> Move:
    """A button's move. It is looked up under the write's lock, and must be what the page said."""

    def move(play: Play) -> None:
        choice = next((one for one in choices_in(play) if one.key == key), None)
        if choice is None:
            raise Stale("That choice is no longer open. Here is what is.")
        check_version(
            version,
            choice.version,
            "That choice has changed, so nothing was spent. Press again to take it as it is now:",
            now=f"{choice.label}: {choice.note}",
        )
        choice.move(play)

    return move


def choices_in(play: Play) -> list[Choice]:
    """Every choice but a division of successes or an alternate result, which have forms."""
    offered = {Stage.ROLLED: _own_roll, Stage.DEFENCE: _defence, Stage.COUNTERED: _own_counter}
    stage = play.state.stage
    return list(offered[stage](play)) if stage in offered else []


def _own_roll(play: Play) -> Iterator[Choice]:
    roll = play.state.roll
    if roll.hits:
        note = "A counter may come first" if play.may_counter else "Go on to spend it"
        yield Choice("go", f"Keep the {roll.face}", note, Play.go_on)
        if play.target and play.actor.karma:
            note = f"{roll.successes + 1} to get past a defence"
            yield Choice("add", "Add a success", note, methodcaller("buy_successes", 1), karma=1)
    yield from _own_karma(play)
    if not roll.hits:
        note = "Two successes or a new approach, always at a cost"
        yield Choice("alternate", "Ask for an alternate result", note, Play.ask_alternate)
        yield Choice("go", "Accept the failure", "It costs nothing more", Play.go_on)


def _own_counter(play: Play) -> Iterator[Choice]:
    yield from _own_karma(play)
    if not play.state.die_in_hand.hits:
        yield Choice("go", "Let the counter fail", "Keep your karma", Play.go_on)


def _own_karma(play: Play) -> Iterator[Choice]:
    roll = play.state.die_in_hand
    if 0 < roll.short_by <= play.chooser.karma:
        note = f"TN {roll.face}: {successes_in_words(max(0, roll.face + roll.bought))}"
        move = methodcaller("move_target", roll.short_by)
        yield Choice("target", "Turn the miss", note, move, karma=roll.short_by)
    yield from _reroll(play, "Re-roll")


def _defence(play: Play) -> Iterator[Choice]:
    state, defender = play.state, play.chooser
    roll = state.roll
    for skill in state.terms.counter_skills if play.may_counter else []:
        target = target_number(defender.level(skill), state.terms.counter_modifier)
        stops = sum(percent(p) for made, p in odds(target).items() if made >= roll.successes)
        price = "free" if defender.counters_free else "costs your action"
        note = f"TN {plain(target)} · {stops}% to stop it outright · {price}"
        counter = methodcaller("counter", skill)
        yield Choice(f"with:{skill}", f"Counter with {skill}", note, counter, is_counter=True)
    if (margin := roll.target - roll.face + 1) <= defender.karma:
        note, move = f"Their TN falls to {roll.face - 1}", methodcaller("move_target", margin)
        yield Choice("target", "Make it miss", note, move, karma=margin)
    if defender.karma:
        note, move = f"{roll.successes - 1} would be left", methodcaller("buy_successes", 1)
        yield Choice("add", "Take off a success", note, move, karma=1)
    yield from _reroll(play, "Force a re-roll")
    yield Choice("go", "Let it through", f"All {roll.successes} will count", Play.go_on)


def _reroll(play: Play, label: str) -> Iterator[Choice]:
    roll = play.state.die_in_hand
    if play.chooser.karma and not roll.is_rerolled:
        note = f"{percent(1 - odds(roll.target)[0])}% to hit, and the new die stands"
        yield Choice("reroll", label, note, Play.reroll, karma=1)
