from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acts.rules.kingdoms.bands import Band, Verdict
from acts.rules.kingdoms.odds import Odds
from kh_site.dice import Dice
from kh_site.numbers import percent

EDGES = [(-999, 1), (2, 6), (7, 9), (10, 11), (12, 14), (15, 19), (20, 999)]


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("sides", range(2, 21))
def test_the_odds_are_exactly_icepools(count, sides):
    for net in range(-25, 26):
        odds, oracle = Odds.of(Dice(count, sides), net), count @ icepool.d(sides) + net
        assert odds.ways == dict(oracle.items())
        assert list(odds.by_band.values()) == [
            oracle.probability("<=", most) - oracle.probability("<", least) for least, most in EDGES
        ]
        assert odds.by_verdict[Verdict.SUCCESS] == oracle.probability(">=", 12)
        assert odds.by_verdict[Verdict.FAILURE] == oracle.probability("<=", 9)


def test_plain_2d10_has_the_odds_in_the_table_of_bands():
    chances = [percent(chance) for chance in Odds.of(Dice(2, 10), 0).by_band.values()]
    assert chances == ["0%", "15%", "21%", "19%", "24%", "20%", "1%"]


def test_plus_three_is_positive_or_better_45_times_in_100():
    bands = Odds.of(Dice(2, 10), 3).by_band
    assert bands[Band.POSITIVE] + bands[Band.ABSOLUTE_SUCCESS] == Fraction(45, 100)


def test_a_slim_chance_is_never_rounded_to_none_or_to_certainty():
    chances = [Fraction(0), Fraction(1, 324), Fraction(1, 8), Fraction(323, 324), Fraction(1)]
    assert [percent(chance) for chance in chances] == ["0%", "<1%", "13%", ">99%", "100%"]


@given(st.integers(1, 2), st.integers(2, 200), st.integers(-200, 50))
def test_the_chances_add_to_one_and_a_better_net_never_lowers_success(count, sides, net):
    worse, better = (Odds.of(Dice(count, sides), n).by_verdict for n in (net, net + 1))
    assert sum(worse.values()) == 1
    assert better[Verdict.SUCCESS] >= worse[Verdict.SUCCESS]
