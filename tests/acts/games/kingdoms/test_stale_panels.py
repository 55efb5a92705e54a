"""A roll uses the numbers that its panel showed, and an unrelated change stops nothing."""

import pytest

from acts.desk.models import Act
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, home_list
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import correct_act
from tests.support.desk import at_desk, roll, skill_ids


def writing():
    return [act.details["writing"] for act in Act.objects.all()]


def test_an_untouched_writing_mark_follows_the_one_that_was_given_meanwhile(cast):
    order = cast.order(cast.isolde)
    tab = at_desk(cast)
    roll(cast, (4,), order=order, writing=3)
    assert "no dice were thrown" in tab.submit("Roll").text
    assert tab.value("writing") == "3"
    tab.submit("Roll")
    assert writing() == [3, 3]


@pytest.mark.parametrize(("typed", "first", "then"), [("1", [-2, -2], None), ("3", [-2], [3, 3])])
def test_a_corrected_writing_mark_is_replaced_only_knowingly(cast, typed, first, then):
    order = cast.order(cast.isolde)
    act = roll(cast, (4,), order=order, writing=1)
    tab = at_desk(cast, order)
    correct_act(actor=cast.creator, act=act, attempt=Attempt(character=cast.isolde, writing=-2))
    tab.submit("Roll", writing=typed)
    assert writing() == first
    if then:
        assert "Writing mark has been changed to −2" in tab.text
        tab.submit("Roll")
        assert writing() == then


def test_enter_in_the_question_of_a_second_contest_does_not_make_it_stale(cast):
    cast.order(cast.isolde), cast.order(cast.bram)
    tab = at_desk(cast).follow("Contest").submit("Bram").submit("Roll").follow("Again")
    tab.submit("Update", question="And now?").submit("Roll")
    assert Act.objects.count() == 4


def test_an_unrelated_act_with_no_order_does_not_stop_a_party_or_another_character(cast):
    party = at_desk(cast, "none", mode="party")
    other, same = (at_desk(cast, "none", who=one.public_id) for one in (cast.bram, cast.isolde))
    roll(cast, (4,), question="Is she seen?")
    assert "Isolde: Is she seen? 4," in same.submit("Roll").page.select_one(".changed-to").text
    party.submit("Roll"), other.submit("Roll")
    assert Act.objects.count() == 4


@pytest.mark.parametrize(("change", "rolled"), [({"modifier": -9}, 0), ({"notes": "Wet."}, 1)])
def test_an_entry_whose_value_changed_after_the_tick_is_shown_before_the_roll(cast, change, rolled):
    entry = add_entry(actor=cast.creator, into=home_list(cast.land), ruling=Ruling("Fog", -4))
    cast.order(cast.isolde, "She leaps in the fog.")
    tab = at_desk(cast)
    Entry.objects.filter(pk=entry.pk).update(**change)
    tab.submit("Roll", **{"difficulty-pick": entry.public_id})
    assert Act.objects.count() == rolled
    if not rolled:
        assert "This entry has been changed to −9" in tab.text
        assert "Fog −9" in tab.submit("Roll").text
        assert Act.objects.count() == 1


def test_only_a_ticked_skill_whose_rank_changed_stops_the_roll(cast):
    cast.order(cast.isolde)
    tab = at_desk(cast)
    cast.isolde.skills.update(rank=7)
    tab.submit("Roll", skills=skill_ids(cast.isolde, "Jumping"))
    assert ("Jumping is now Rank 7" in tab.text, "Climbing is now" in tab.text) == (True, False)
    tab.submit("Roll")
    assert "Jumping +7" in Act.objects.get().summary


def test_enter_in_a_correction_does_not_hide_that_the_act_has_changed(cast):
    act = roll(cast, (4,))
    tab = at_desk(cast, "none").follow("Correct")
    correct_act(actor=cast.creator, act=act, attempt=Attempt(character=cast.isolde, creativity=2))
    tab.submit("Update", strategy="1")
    assert "changed while you looked" in tab.submit("Save the correction").text
