from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acts.rules.viviiix import stats
from acts.rules.viviiix.arc import Arc, chance, succeeds
from acts.rules.viviiix.table import RECONSTRUCTION, Row

FIRST = Arc(known=7, unknown=4, row=RECONSTRUCTION[4], modifier=-2)
SECOND = Arc(known=6, unknown=5, row=RECONSTRUCTION[3], modifier=-3)
DICE = [4, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12]

arcs = st.builds(
    Arc, st.integers(1, 10), st.integers(1, 10), st.sampled_from(RECONSTRUCTION), st.integers(-6, 6)
)


def test_a_roll_under_the_skill_is_added():
    assert FIRST.total(2) == 11


def test_a_roll_over_the_skill_takes_away():
    assert (SECOND.row.modifier(4), SECOND.total(4)) == (-1, 7)


def test_the_first_beats_the_second():
    assert succeeds(FIRST.total(2), SECOND.total(4))


def test_a_tie_is_a_failure():
    assert (succeeds(11, 11), succeeds(11, 10)) == (False, True)


def test_the_roll_modifier_runs_from_minus_three_to_ten():
    every = [row.modifier(face) for row in RECONSTRUCTION for face in range(1, row.sides + 1)]
    assert (min(every), max(every)) == (-3, 10)


def test_the_skill_picks_the_die():
    assert [Arc(1, 1, row).toss(lambda sides: sides) for row in RECONSTRUCTION] == DICE


def test_a_large_modifier_is_flagged_and_not_clamped():
    large = Arc(7, 4, RECONSTRUCTION[4], modifier=-5)
    assert (large.is_unusual, large.total(2), SECOND.is_unusual) == (True, 8, False)


@pytest.mark.parametrize(
    ("sides", "over", "cause"),
    [
        (6, (-1,), "give 2, not 1"),
        (6, (1, 0), "−3 to 0"),
        (6, (0, -4), "−3 to 0"),
        (1, (), "sides"),
    ],
)
def test_a_row_that_breaks_the_rules_is_refused(sides, over, cause):
    assert Row(4, 6, (0, -3)).modifiers == [1, 2, 3, 4, 0, -3]
    with pytest.raises(ValueError, match=cause):
        Row(4, sides, over)


def oracle(arc):
    skill = arc.row.skill
    tossed = icepool.d(DICE[skill]).map(lambda n: n if n <= skill else max(-3, skill - n))
    return tossed + arc.known + arc.unknown + arc.modifier


@given(arcs, st.one_of(arcs, st.integers(-5, 35)))
def test_the_odds_agree_with_icepool(arc, against):
    wins = oracle(arc) > (oracle(against) if isinstance(against, Arc) else against)
    assert chance(arc, against) == Fraction(wins.quantity(True), wins.denominator())


def test_a_used_stat_is_due_to_grow_unless_it_is_fixed_or_at_its_known_stat():
    known = dict.fromkeys(stats.STATS, 5)
    unknown = dict.fromkeys(stats.KNOWN_ABOVE, 4) | {"vigor": 5}
    uses = dict.fromkeys(stats.KNOWN_ABOVE, 3) | {"agility": 2}
    due = stats.due_to_grow(known, unknown, uses, after=3)
    assert due == ["endurance", "accuracy", "erudition", "insight"]


def test_an_unknown_stat_may_equal_its_known_stat_but_not_pass_it():
    assert stats.above_their_known({"build": 5}, {"vigor": 5, "endurance": 6}) == ["endurance"]
