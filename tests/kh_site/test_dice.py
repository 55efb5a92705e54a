import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kh_site import dice
from kh_site.dice import Dice


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2d10", Dice(2, 10)),
        (" 2 D 13 ", Dice(2, 13)),
        ("d6", Dice(1, 6)),
        ("3d6 − 1", Dice(3, 6, -1)),
    ],
)
def test_dice_are_read_as_people_type_them(typed, meant):
    assert Dice.read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("six", "Write dice as"),
        ("2d6+", "Write dice as"),
        ("0d6", "from 1 to 100 dice"),
        ("101d6", "from 1 to 100 dice"),
        ("2d1", "from 2 to 1000 sides"),
        ("2d6+1001", "1000 at most"),
    ],
)
def test_other_dice_are_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        Dice.read(typed)


@given(st.integers(1, 100), st.integers(2, 1000), st.integers(-1000, 1000))
def test_dice_read_back_as_they_print(count, sides, bonus):
    assert Dice.read(str(Dice(count, sides, bonus))) == Dice(count, sides, bonus)


def test_the_sites_die_is_the_operating_systems_and_shows_every_face():
    assert isinstance(dice._random, random.SystemRandom)
    assert {dice.system_die(13) for _ in range(2000)} == set(range(1, 14))
