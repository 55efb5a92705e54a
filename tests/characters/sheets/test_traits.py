import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.sheets.traits import grow

ROWS = [
    (1, None, "Gestalt"),
    (2, 1, "Body"),
    (3, 1, "Mind"),
    (4, 1, "Psyche"),
    (5, 2, "Strength"),
    (6, 2, "Form"),
    (7, 2, "Agility"),
    (8, 4, "Leadership"),
]
IDS = {name: pk for pk, _, name in ROWS}
VALUES = st.integers(-30, 30)


def tree(rows=ROWS, **stated):
    return grow(rows, {IDS[name]: value for name, value in stated.items()})


def faults(root):
    return {branch.name: branch.imbalance for branch in root.walk() if branch.imbalance}


def test_an_unstated_trait_has_its_parents_value():
    values = {branch.name: branch.value for branch in tree(Body=2, Mind=-2).walk()}
    assert values == {
        **dict.fromkeys(["Gestalt", "Psyche", "Leadership"], 0),
        **dict.fromkeys(["Body", "Strength", "Form", "Agility"], 2),
        "Mind": -2,
    }


def test_plus_two_may_split_into_two_four_and_nought():
    assert faults(tree(Gestalt=2, Strength=2, Form=4, Agility=0)) == {}


def test_plus_two_may_not_split_into_three_four_and_nought():
    assert faults(tree(Gestalt=2, Strength=3, Form=4, Agility=0)) == {
        "Body": "Strength, Form and Agility add up to +7. "
        "To average Body’s +2 they must add up to +6."
    }


def test_a_stated_nought_is_not_inherited():
    assert list(faults(tree(Gestalt=2, Agility=0))) == ["Body"]


def test_an_unfinished_branch_is_free():
    assert faults(tree(Leadership=5)) == {}


@pytest.mark.parametrize(("strength", "broken"), [(1, []), (2, ["Body"])])
def test_a_fourth_child_joins_the_average(strength, broken):
    assert list(faults(tree([*ROWS, (9, 2, "Reach")], Strength=strength, Form=-1))) == broken


@given(VALUES, VALUES, VALUES, st.integers(-2, 2))
def test_children_balance_exactly_when_their_mean_is_the_parent(parent, first, second, slip):
    third = 3 * parent - first - second + slip
    root = tree(Gestalt=parent, Strength=first, Form=second, Agility=third)
    assert list(faults(root)) == (["Body"] if slip else [])
