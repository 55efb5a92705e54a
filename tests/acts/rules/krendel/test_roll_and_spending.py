from fractions import Fraction

import icepool
import pytest

from acts.rules.krendel import Refused
from acts.rules.krendel.roll import FACES, Roll, after_counter, odds, target_number
from acts.rules.krendel.spending import INFORMATION, Offer, check_division, offers_for
from acts.rules.krendel.turn import Takes, Turn

ATTACK = offers_for(harms=True, power_paid=1, added=[Offer("ignite", "Ignite", 2, most=1)])


def test_the_target_number_is_four_and_the_level_and_the_modifier():
    assert (target_number(0), target_number(3), target_number(3, -2)) == (4, 7, 5)


def test_the_face_is_the_number_of_successes():
    assert [Roll(face, 7).successes for face in FACES] == [1, 2, 3, 4, 5, 6, 7, 0, 0, 0]


def test_ten_or_more_always_succeeds_with_nothing_extra_and_zero_always_fails():
    assert [Roll(face, 14).successes for face in FACES] == list(FACES)
    assert not any(Roll(face, 0).hits for face in FACES)


@pytest.mark.parametrize(
    "division",
    [
        {"damage": 8},
        {"action": 1, "damage": 4},
        {"refund": 1, "damage": 5},
        {"action": 1, "refund": 1, "damage": 1},
    ],
)
def test_eight_successes_buy_this_and_seven_do_not(division):
    assert check_division(ATTACK, division, 8) == 0
    with pytest.raises(Refused, match="costs 8 successes, with only 7"):
        check_division(ATTACK, division, 7)


@pytest.mark.parametrize(
    "division", [{"action": 2}, {"refund": 2}, {"ignite": 2}, {"information": 1}, {"damage": -1}]
)
def test_what_is_not_on_offer_is_refused_however_many_successes_there_are(division):
    with pytest.raises(Refused):
        check_division(ATTACK, division, 15)


def test_five_successes_countered_by_three_leave_two():
    assert (after_counter(5, 3), after_counter(3, 5)) == (2, 0)


def test_information_costs_one_and_then_two_a_piece():
    assert [INFORMATION.affordable(successes) for successes in (1, 2, 3, 5)] == [1, 1, 2, 3]


@pytest.mark.parametrize("counter", [None, *range(-1, 12)])
def test_the_odds_agree_with_icepool(counter):
    def successes(target):
        return icepool.d10.map(lambda face: face if face <= target else 0)

    for target in range(-1, 12):
        left = (successes(target) - (0 if counter is None else successes(counter))).clip(0)
        expected = {n: Fraction(left.quantity(n), left.denominator()) for n in range(11)}
        assert odds(target, counter) == expected


def test_a_second_move_or_a_second_counter_takes_the_standard_action():
    for again in (lambda turn: turn.spend(Takes.MOVE), Turn.counter):
        turn = Turn()
        again(turn)
        assert turn.has_action
        again(turn)
        turn.spend(Takes.TRIFLE)
        with pytest.raises(Refused, match="No action is left"):
            again(turn)


def test_an_action_lost_after_it_was_used_comes_out_of_the_next_round():
    turn = Turn(standard=0, move=0)
    assert turn.in_next_round() == Turn()
    turn.lose_action()
    assert turn.in_next_round() == Turn(standard=0)
