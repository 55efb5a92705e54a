import pytest
from hypothesis import given
from hypothesis import strategies as st

from acts.rules.kingdoms.bands import Band, band_of
from acts.rules.kingdoms.modifiers import Item, Modifiers, best_rank, opposition
from acts.rules.kingdoms.rolls import Effect, Natural, Roll, dice_for, roll
from kh_site.dice import Dice

HUMAN = Dice(2, 10)


def items(*values):
    return tuple(Item("", value) for value in values)


marks = st.integers(-3, 3)
modifiers = st.builds(
    Modifiers,
    skill=st.integers(0, 10),
    strategies=st.lists(marks, max_size=5).map(lambda values: items(*values)),
    writing=marks,
    creativity=marks,
    difficulties=st.lists(st.integers(-20, 20), max_size=4).map(lambda values: items(*values)),
)


@st.composite
def rolls(draw):
    dice = Dice(draw(st.integers(1, 2)), draw(st.integers(2, 20)))
    return roll(dice, draw(modifiers), lambda sides: draw(st.integers(1, sides)))


def test_of_jumping_4_and_climbing_2_only_the_higher_counts():
    assert best_rank([4, 2]) == best_rank([2, 4]) == 4


def test_a_human_with_no_skill_rolls_one_die_and_adds_nothing():
    assert best_rank([]) == 0
    assert dice_for(10, rank=0) == Dice(1, 10)


def test_a_skill_or_a_creatures_nature_gives_two_dice():
    assert dice_for(10, rank=1) == HUMAN
    assert dice_for(18, rank=0, comes_naturally=True) == Dice(2, 18)


@pytest.mark.parametrize(("entries", "held"), [((1, -2), -1), ((-2, -2), -3), ((3, 2, -1), 3)])
def test_strategy_entries_stack_and_only_their_sum_is_held_to_the_range(entries, held):
    assert Modifiers(strategies=items(*entries)).strategy == held


def test_a_jump_of_16_feet_in_light_rain_is_minus_three():
    difficulties = (Item("Running jump, 16 feet", -2), Item("Light rain", -1))
    assert Modifiers(difficulties=difficulties).difficulty == -3


def test_observation_3_against_hide_1_with_dice_of_12_is_14():
    against = Modifiers(skill=3, difficulties=items(opposition([1])))
    assert Roll(HUMAN, (6, 6), against).total == 14


def test_machete_and_short_blade_can_both_succeed():
    machete = Roll(HUMAN, (7, 8), Modifiers(skill=3, difficulties=items(opposition([6]))))
    blade = Roll(HUMAN, (6, 6), Modifiers(skill=6, difficulties=items(opposition([3]))))
    assert (machete.total, machete.band) == (12, Band.MODEST_SUCCESS)
    assert (blade.total, blade.band) == (15, Band.POSITIVE)


def test_a_natural_20_is_flagged_and_not_applied():
    rolled = Roll(HUMAN, (10, 10), Modifiers(difficulties=items(-15)))
    assert (rolled.total, rolled.band, rolled.natural) == (5, Band.NEGATIVE, Natural.HIGH)


@pytest.mark.parametrize(
    ("dice", "faces", "natural"),
    [
        (Dice(2, 13), (10, 10), None),
        (Dice(2, 13), (13, 13), Natural.HIGH),
        (HUMAN, (1, 1), Natural.LOW),
        (HUMAN, (1, 10), None),
        (Dice(1, 10), (10,), None),
        (Dice(1, 10), (1,), None),
    ],
)
def test_a_natural_is_both_dice_at_an_end(dice, faces, natural):
    assert Roll(dice, faces, Modifiers()).natural is natural


def test_skill_made_the_difference_difficulty_hurt_and_writing_did_neither():
    rolled = Roll(HUMAN, (5, 6), Modifiers(skill=4, writing=1, difficulties=items(-3)))
    assert (rolled.total, rolled.band) == (13, Band.MODEST_SUCCESS)
    assert [(one.modifier, one.effect, one.total_without) for one in rolled.influences] == [
        ("Skill", Effect.DECIDED, 9),
        ("Difficulty", Effect.HURT, 16),
    ]


@pytest.mark.parametrize(
    ("band", "least", "most"),
    [
        ("utter failure", -500, 1),
        ("negative", 2, 6),
        ("setback", 7, 9),
        ("inconclusive", 10, 11),
        ("modest success", 12, 14),
        ("positive", 15, 19),
        ("absolute success", 20, 500),
    ],
)
def test_each_band_holds_its_totals(band, least, most):
    assert {str(band_of(total)) for total in range(least, most + 1)} == {band}


@pytest.mark.parametrize(
    "given_", [{"skill": 11}, {"skill": -1}, {"writing": 4}, {"creativity": -4}]
)
def test_a_modifier_outside_its_range_is_refused(given_):
    with pytest.raises(ValueError, match="from"):
        Modifiers(**given_)


@pytest.mark.parametrize("faces", [(11, 1), (0, 5), (5,), (1, 2, 3)])
def test_faces_that_the_dice_cannot_show_are_refused(faces):
    with pytest.raises(ValueError, match="cannot show"):
        Roll(HUMAN, faces, Modifiers())


@given(rolls())
def test_the_total_is_the_dice_and_the_five_modifiers(rolled):
    given_ = rolled.modifiers
    strategy = sorted([-3, sum(item.value for item in given_.strategies), 3])[1]
    difficulty = sum(item.value for item in given_.difficulties)
    others = given_.skill + given_.writing + given_.creativity
    assert rolled.total == sum(rolled.faces) + strategy + difficulty + others


@given(rolls())
def test_a_modifier_made_the_difference_exactly_when_it_crosses_9_or_12(rolled):
    def side(total):
        return (total > 9) + (total >= 12)

    effects = {one.modifier: one.effect for one in rolled.influences}
    for name, value in rolled.modifiers.by_name.items():
        without = rolled.total - value
        if side(without) != side(rolled.total):
            assert effects[name] is Effect.DECIDED
        elif band_of(without) is rolled.band:
            assert name not in effects
        else:
            assert effects[name] is (Effect.HELPED if value > 0 else Effect.HURT)
    is_second = [effect is not Effect.DECIDED for effect in effects.values()]
    assert is_second == sorted(is_second)


@given(rolls(), modifiers)
def test_no_modifier_makes_or_unmakes_a_natural(rolled, others):
    assert Roll(rolled.dice, rolled.faces, others).natural is rolled.natural
