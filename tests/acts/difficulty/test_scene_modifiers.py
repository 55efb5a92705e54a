"""A modifier that stands for a scene is ticked on every Act there, and is one precedent."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.desk.models import Act
from acts.difficulty.models import Entry, Use
from acts.difficulty.scene_modifiers import (
    MAX_STANDING,
    lift_scene_modifier,
    set_scene_modifier,
    standing_in,
)
from acts.difficulty.writes import add_entry, home_list
from tests.support.desk import at_desk
from tests.support.difficulty import JUMP
from tests.support.other_games import krendel_table, viviiix_table

RAIN = {"difficulty-label-0": "Light rain", "difficulty-value-0": "-1"}
WHOLE_SCENE = "Whole scene: new ruling 1"


def rain(at, value=-1, label="Light rain"):
    return set_scene_modifier(actor=at.creator, scene=at.scene, label=label, value=value)


def standing(at):
    return [str(one) for one in standing_in(at.scene)]


def rulings():
    return [[one["value"] for one in act.details["rulings"]] for act in Act.objects.order_by("pk")]


def unticked(tab, prefix=""):
    return {tab.page.select_one(f".scene-ticks [name^={prefix}difficulty]")["name"]: []}


def test_it_is_set_once_ticked_in_every_mode_and_unticked_for_one_act(cast):
    cast.order(cast.isolde)
    tab = at_desk(cast).submit(WHOLE_SCENE, question="Across?", **RAIN)
    assert (standing(cast), rulings()) == (["Light rain −1"], [])
    assert (tab.value("question"), tab.value("difficulty-label-0")) == ("Across?", "")
    assert not tab.page.select("#panel .errorlist")
    tab.submit("Roll").follow("Again")
    tab.submit("Roll", **unticked(tab))
    assert rulings() == [[-1], []]
    contest = at_desk(cast, "none", mode="contest", who=cast.isolde.public_id).submit("Bram")
    contest.submit("Roll", **unticked(contest, "b-")).follow("Again").submit("Roll")
    at_desk(cast, "none", mode="party").submit("Roll").follow("Again").submit("Roll")
    assert rulings()[2:] == [[-1], [], *[[-1]] * 6]
    at_desk(cast, "none").follow("Correct").submit(
        "Save the correction", **{"correct-label-1": "Mud", "correct-value-1": "-2"}
    )
    assert [use.label for use in Use.objects.all()] == ["Mud", "Light rain"]
    tab = at_desk(cast, "none", mode="party").submit("Lift Light rain")
    assert (standing(cast), tab.value("mode"), tab.page.select(".scene-ticks")) == ([], "party", [])


def test_an_entry_that_scales_stands_at_its_quantity_and_is_not_counted_twice(cast):
    key = add_entry(actor=cast.creator, into=home_list(cast.land), ruling=JUMP).public_id
    cast.order(cast.isolde, "She takes a running jump over the 16-foot gap.")
    tab, other = at_desk(cast), at_desk(cast)
    tick, button = {"difficulty-pick": key}, "Whole scene: Running jump"
    assert "How many feet?" in tab.submit(button, **tick, **{f"difficulty-quantity-{key}": ""}).text
    tab.submit(button, **{f"difficulty-quantity-{key}": "16"})
    assert standing(cast) == ["Running jump, 16 feet −2"]
    assert not tab.page.select(f"[data-entry='{key}']")
    assert "would count twice" in other.submit("Roll", **tick).submit("Roll").text
    other.submit("Roll", **unticked(other), **{f"difficulty-quantity-{key}": "20"})
    assert (rulings(), Entry.objects.count()) == ([[-4]], 1)


@pytest.mark.parametrize(
    ("change", "rolled"),
    [
        (lambda cast, old: rain(cast, -2, "Fog"), [-1, -2]),
        (lambda cast, old: rain(cast, -3, "light  RAIN"), [-3]),
        (lambda cast, old: lift_scene_modifier(actor=cast.creator, modifier=old), []),
    ],
)
def test_an_older_panel_shows_a_change_before_it_rolls(cast, change, rolled):
    cast.order(cast.isolde)
    old = rain(cast)
    tab = at_desk(cast)
    change(cast, old)
    assert "modifiers have changed" in tab.submit("Roll", question="Kept?").text
    assert (rulings(), tab.value("question")) == ([], "Kept?")
    tab.submit("Roll")
    assert rulings() == [rolled]


def test_a_value_that_was_set_meanwhile_is_replaced_only_knowingly(cast):
    cast.order(cast.isolde)
    tab = at_desk(cast)
    rain(cast, -3)
    assert "Light rain −3 has been set" in tab.submit(WHOLE_SCENE, **RAIN).text
    tab.submit(WHOLE_SCENE)
    assert (standing(cast), Use.objects.get().value) == (["Light rain −1"], -1)


@pytest.mark.parametrize(
    ("table", "judged", "modifiers"),
    [
        (krendel_table, {"skill": "Melee"}, lambda details: details["modifiers"]),
        (
            viviiix_table,
            {"skill": "skill:Swordplay", "threshold": 9},
            lambda details: details["sides"][0]["modifiers"],
        ),
    ],
)
def test_the_other_games_set_and_roll_them_too(cast, table, judged, modifiers):
    table = table(cast)
    order = table.order()
    older = table.desk(order)
    table.desk(order).submit(WHOLE_SCENE, **RAIN)
    assert "modifiers have changed" in older.submit("Roll", **judged).text
    older.submit("Roll")
    assert modifiers(Act.objects.get().details) == [["Light rain", -1]]
    assert Use.objects.count() == 1


def test_only_a_creator_sets_or_lifts_them_and_within_limits(cast):
    first, *_ = [rain(cast, label=f"Cloud {number}") for number in range(MAX_STANDING)]
    for value, label, cause in [
        (1, "One more", "Lift one first"),
        (1, " ", "Name the situation"),
        (1, "x" * 171, "over the limit"),
        (10_000, "Cloud 0", "whole number"),
    ]:
        with pytest.raises(ValidationError, match=cause):
            rain(cast, value, label)
    with pytest.raises(PermissionDenied):
        set_scene_modifier(actor=cast.player1, scene=cast.scene, label="Cloud 0", value=3)
    with pytest.raises(PermissionDenied):
        lift_scene_modifier(actor=cast.player1, modifier=first)
