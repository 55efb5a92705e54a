import copy
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acts.rules.krendel import Refused
from acts.rules.krendel.fighter import Fighter
from acts.rules.krendel.play import Play
from acts.rules.krendel.spending import offers_for
from acts.rules.krendel.standing import PLAINLY, Standing, run_on
from acts.rules.krendel.state import Stage, State, Terms
from acts.rules.krendel.turn import Takes, Turn

ASK = Standing()


def hero(**more):
    return Fighter({"Melee": 3, "Acrobatics": 1}, **{"turn": Turn()} | more)


def undead(**more):
    return Fighter(other_skills=2, health=12, **{"turn": Turn()} | more)


def attack(actor, target, *faces, weapon=2, power=0, die=None):
    faces = list(faces)
    terms = Terms(
        action="Attack",
        skill="Melee",
        level=actor.level("Melee"),
        offers=offers_for(harms=True, power_paid=power),
        power=power,
        base_damage=weapon,
        counter_skills=["Melee", "Acrobatics"],
    )
    return Play.begin(terms, actor, target, die or (lambda sides: faces.pop(0)))


def test_the_whole_fight():
    he, first, second = hero(), undead(), undead()

    play = attack(he, first, 6, 8)
    run_on(play, ASK, PLAINLY)
    play.divide({"action": 1, "damage": 2})
    assert (first.health, first.turn.free_counter, he.turn.bonus) == (8, 0, 1)

    run_on(attack(he, first, 3), ASK, PLAINLY)
    assert (first.health, first.turn.standard, he.turn.has_action) == (3, 1, False)

    play = attack(first, he, 4, 3, weapon=0)
    run_on(play, PLAINLY, ASK)
    play.counter("Melee")
    run_on(play, PLAINLY, ASK)
    assert he.health == 7

    play = attack(second, he, 7, weapon=0)
    run_on(play, PLAINLY, ASK)
    assert (play.state.outcome, he.health) == ("Failed", 7)

    he.health, he.turn = 3, Turn()
    play = attack(he, second, 10)
    play.ask_alternate()
    play.give_alternate(cost="", damage=2)
    run_on(play, ASK, PLAINLY)
    assert (second.health, second.turn.free_counter, he.health) == (8, 1, 1)


def test_one_karma_on_the_target_number_turns_an_eight_into_eight_successes():
    play = attack(hero(karma=1), None, 8)
    play.move_target(1)
    assert (play.state.roll.target, play.state.successes, play.actor.karma) == (8, 8, 0)
    with pytest.raises(Refused, match="takes 1 karma, with 0"):
        play.move_target(1)


def test_karma_adds_successes_to_a_hit_and_never_to_a_miss():
    hit, miss = attack(hero(karma=2), None, 7), attack(hero(karma=2), None, 8)
    hit.buy_successes(2)
    assert hit.state.successes == 9
    with pytest.raises(Refused, match="failed roll"):
        miss.buy_successes(1)
    miss.ask_alternate()
    miss.give_alternate(cost="An insult")
    with pytest.raises(Refused, match="failed roll"):
        miss.divide({"damage": 3}, karma=1)


def test_karma_that_would_lapse_is_not_spent():
    play = attack(hero(karma=3), None, 3)
    play.go_on()
    play.divide({"action": 1}, karma=3)
    assert play.actor.karma == 2


def test_successes_that_lapse_are_not_said_to_be_spent():
    play = attack(hero(), None, 6)
    play.go_on()
    play.divide({"action": 1})
    said = [line.text for line in play.state.lines]
    assert "spends 4 successes: A bonus action, and lets 2 lapse" in said


def test_a_reroll_stands():
    play = attack(hero(karma=2), None, 2, 9)
    play.reroll()
    assert not play.state.roll.hits
    with pytest.raises(Refused, match="stands"):
        play.reroll()


@pytest.mark.parametrize(
    ("spend", "stage"),
    [
        (lambda play: play.move_target(1), Stage.DEFENCE),
        (lambda play: play.move_target(5), Stage.ROLLED),
        (lambda play: play.buy_successes(2), Stage.SETTLED),
        (Play.reroll, Stage.ROLLED),
    ],
)
def test_karma_works_against_an_action_too(spend, stage):
    play = attack(undead(), hero(karma=5), 2, 9)
    play.go_on()
    spend(play)
    assert (play.state.stage, play.target.health, play.target.turn) == (stage, 8, Turn())


def test_base_damage_needs_one_success_left_after_the_counter():
    for counter, health in [(3, 9), (4, 12)]:
        play = attack(hero(), undead(), 4, counter)
        run_on(play, ASK, PLAINLY)
        assert (play.state.stage, play.target.health) == (Stage.SETTLED, health)


def test_a_counters_successes_may_buy_an_action_instead():
    play = attack(undead(), hero(), 3, 5, weapon=0)
    play.go_on()
    play.counter("Melee")
    play.divide({"action": 1, "cancel": 1})
    assert (play.state.successes, play.target.turn.bonus) == (2, 1)


def test_a_counter_takes_a_listed_skill():
    play = attack(undead(), hero(), 3, 5)
    play.go_on()
    with pytest.raises(Refused, match="Melee or Acrobatics"):
        play.counter("Stealth")
    play.counter("Acrobatics")
    assert play.state.counter.target == 5


def test_power_is_paid_at_the_roll_and_regained_with_successes():
    play = attack(hero(power=3), None, 7, power=2)
    play.go_on()
    play.divide({"refund": 1})
    assert [(c.before, c.after) for c in play.actor.changes] == [(3, 1), (1, 2)]
    with pytest.raises(Refused, match="takes 2 power, with 1"):
        attack(hero(power=1), None, power=2)


def test_an_alternate_result_follows_a_miss_once_and_at_a_cost():
    with pytest.raises(Refused, match="only for a failed roll"):
        attack(hero(), None, 7).ask_alternate()
    play = attack(hero(), undead(), 8)
    play.ask_alternate()
    with pytest.raises(Refused, match="always has a cost"):
        play.give_alternate(cost="")
    play.give_alternate(cost="", approach="The rope", loses_action=True)
    assert (play.target.health, play.actor.turn.standard) == (12, -1)
    with pytest.raises(Refused, match="not open"):
        play.ask_alternate()


def test_someone_who_is_down_neither_acts_nor_counters():
    play = attack(undead(), hero(health=0), 3)
    run_on(play, PLAINLY, ASK)
    assert (play.state.stage, play.state.counter, play.target.health) == (Stage.SETTLED, None, 0)
    with pytest.raises(Refused, match="down"):
        attack(play.target, None)
    assert Play.begin(
        play.state.terms, play.target, None, lambda _: 1, Takes.TRIFLE
    ).state.roll.hits


@pytest.mark.parametrize(
    ("face", "standing", "stage", "karma", "health"),
    [
        (8, Standing(karma_to_hit=1, divide="main"), Stage.SETTLED, 1, 2),
        (9, Standing(karma_to_hit=1, divide="main"), Stage.ROLLED, 2, 12),
        (9, Standing(karma_to_hit=1, on_miss="accept"), Stage.SETTLED, 2, 12),
        (9, Standing(on_miss="alternate"), Stage.ALTERNATE, 2, 12),
        (6, Standing(divide="action"), Stage.SETTLED, 2, 8),
        (6, Standing(divide="ask").over(Standing(divide="main")), Stage.ROLLED, 2, 12),
    ],
)
def test_standing_choices_go_as_far_as_they_say(face, standing, stage, karma, health):
    play = attack(hero(karma=2), undead(), face)
    run_on(play, standing, Standing(counter="never"))
    assert (play.state.stage, play.actor.karma, play.target.health) == (stage, karma, health)


@pytest.mark.parametrize(
    ("standing", "free", "stage", "counter_target"),
    [
        (Standing(counter="with:acrobatics"), 1, Stage.SETTLED, 5),
        (Standing(counter="best"), 1, Stage.SETTLED, 7),
        (Standing(counter="with:Stealth"), 1, Stage.DEFENCE, None),
        (Standing(counter="best"), 0, Stage.SETTLED, None),
        (Standing(counter="best", further_counter="action"), 0, Stage.SETTLED, 7),
        (Standing(counter="best", further_counter="ask"), 0, Stage.DEFENCE, None),
    ],
)
def test_a_standing_counter(standing, free, stage, counter_target):
    play = attack(undead(), hero(turn=Turn(free_counter=free)), 4, 3)
    run_on(play, PLAINLY, standing)
    counter = play.state.counter
    assert (play.state.stage, counter and counter.target) == (stage, counter_target)


points = st.integers(0, 3)
keys = st.sampled_from(["damage", "action", "refund", "cancel"])
moves = st.one_of(
    st.tuples(st.sampled_from([Play.go_on, Play.reroll, Play.ask_alternate])),
    st.tuples(st.sampled_from([Play.move_target, Play.buy_successes]), points),
    st.tuples(st.just(Play.counter), st.just("Melee")),
    st.tuples(st.just(Play.divide), st.dictionaries(keys, points, max_size=2), points),
)


@settings(max_examples=300)
@given(st.integers(), st.lists(moves, max_size=12), points, points)
def test_whatever_is_tried_nothing_is_overspent_and_the_test_can_end(seed, tried, mine, theirs):
    dice = random.Random(seed)
    he, it = hero(karma=mine, power=2), undead(karma=theirs)
    play = attack(he, it, power=1, die=lambda sides: dice.randint(1, sides))
    for move, *arguments in tried:
        before = copy.deepcopy((play.state, he, it))
        try:
            move(play, *arguments)
        except Refused:
            assert (play.state, he, it) == before
        assert State.from_data(json.loads(json.dumps(play.state.to_data()))) == play.state
    if play.state.stage == Stage.ALTERNATE:
        play.give_alternate(cost="Time")
    run_on(play, PLAINLY, PLAINLY)
    assert play.state.stage == Stage.SETTLED
    assert 0 <= he.karma <= mine
    assert 0 <= it.karma <= theirs
    assert 1 <= he.power <= 2
    assert sum(change.pool == "health" for change in it.changes) <= 1
