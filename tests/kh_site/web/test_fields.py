import pytest
from django.core.exceptions import ValidationError

from kh_site.dice import Dice
from kh_site.web.forms import ParsedField, WholeNumberField

MODIFIER = WholeNumberField(least=-3, most=3)


@pytest.mark.parametrize(
    ("typed", "number"), [("-3", -3), ("−3", -3), ("–3", -3), ("- 3", -3), ("+2", 2), (" 2 ", 2)]
)
def test_a_number_is_read_however_its_sign_is_typed(typed, number):
    assert MODIFIER.clean(typed) == number


@pytest.mark.parametrize("typed", ["4", "two", "1.5", "--1", "9" * 5000])
def test_a_bad_number_is_told_what_is_allowed(typed):
    with pytest.raises(ValidationError, match="from −3 to 3"):
        MODIFIER.clean(typed)


@pytest.mark.parametrize("typed", ["2D13", "2 d 13"])
def test_dice_are_read_in_any_case_and_spacing(typed):
    assert str(ParsedField(Dice.read).clean(typed)) == "2d13"


@pytest.mark.parametrize(
    ("typed", "allowed"), [("0d10", "from 1 to"), ("2d0", "from 2 to"), ("2d10+-1", "3d6\\+1")]
)
def test_bad_dice_are_told_what_is_allowed(typed, allowed):
    with pytest.raises(ValidationError, match=allowed):
        ParsedField(Dice.read).clean(typed)
