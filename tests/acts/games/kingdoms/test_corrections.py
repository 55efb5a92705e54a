import pytest

from acts.desk.models import Act
from acts.difficulty.models import Use
from acts.difficulty.uses import Pick
from acts.rules.kingdoms.modifiers import Item
from characters.sheets.writes import set_skill
from tests.support.cast import trait
from tests.support.desk import at_desk, roll, skill_ids
from tests.support.tab import Tab


@pytest.fixture
def act(cast):
    return roll(
        cast,
        (5, 6),
        order=cast.order(cast.isolde),
        skills=["Jumping"],
        strategies=[Item("Barefoot", 1)],
        creativity=1,
        creation="A vaulting pole",
        conditions=[Item("Since healed", -1)],
        opponents=[Item("Against Parry", -2)],
        difficulties=[Pick("Light rain", -1)],
    )


def correcting(cast, act):
    return Tab(cast.creator, act.get_absolute_url()).follow("Correct or re-roll")


def summary():
    return Act.objects.get().summary


def test_the_form_starts_from_the_act_whatever_the_sheet_says_today(cast, act):
    set_skill(
        actor=cast.creator, character=cast.isolde, name="Jumping", rank=9, trait=trait("Mass")
    )
    assert "Nothing was changed." in correcting(cast, act).submit("Save the correction").text


def test_a_modifier_changed_after_the_roll_is_on_the_record_with_what_it_was(cast, act):
    changed = {"writing": "2", "correct-value-0": "-2", "reason": "Read it again"}
    correcting(cast, act).submit("Save the correction", **changed)
    assert summary().startswith("14, modest success (2d10 showing 5 and 6; Jumping +4")
    assert Use.objects.get().value == -2
    record = Tab(cast.creator, "/desk/lands/saltmere/record/?changed=on").text
    for part in ("Writing: 0 → +2", "Read it again", "It was 13, modest success"):
        assert part in record


def test_a_re_roll_needs_a_reason_and_keeps_the_first_dice(cast, act, script_dice):
    tab = correcting(cast, act)
    assert "Say why you re-roll" in tab.submit("Re-roll").text
    script_dice(1, 2)
    tab.submit("Re-roll", reason="Wrong order")
    assert "showing 1 and 2" in summary()
    assert "It was 13, modest success (2d10 showing 5 and 6" in tab.text


def test_a_forgotten_skill_takes_other_dice_and_so_a_re_roll(cast, script_dice):
    tab = correcting(cast, roll(cast, (4,)))
    tab.submit("Save the correction", new_skill="on", skills=skill_ids(cast.isolde, "Jumping"))
    assert "That takes 2d10, and 1d10 was rolled." in tab.text
    script_dice(4, 4)
    tab.submit("Re-roll", reason="I forgot her Skill")
    assert (Act.objects.get().skill, summary()[:2]) == ("Jumping", "12")


def test_a_correction_from_a_stale_page_overwrites_nothing(cast, act):
    first, second = correcting(cast, act), correcting(cast, act)
    first.submit("Save the correction", writing="2")
    assert "changed while you looked" in second.submit("Save the correction", writing="-1").text
    assert "Writing +2" in summary()


def test_a_correction_made_at_the_desk_comes_back_to_the_desk(cast, act):
    tab = at_desk(cast, act.order).follow("Correct").submit("Save the correction", writing="2")
    assert tab.url.startswith("/desk/scenes/")
    assert "= 15 positive" in tab.text


def test_a_natural_is_the_creators_choice_and_each_choice_is_recorded(cast):
    act = roll(cast, (10, 10), skills=["Climbing"], difficulties=[Pick("Gale", -17)])
    assert summary().startswith("5, negative, natural high")
    tab = at_desk(cast, rolled=act.public_id).submit("Read it as positive")
    assert summary().startswith("5, positive, natural high")
    tab.submit("Let the total stand")
    assert summary().startswith("5, negative, natural high")
    assert [change.what for change in act.changes.all()] == [
        "Natural high read as positive",
        "Natural high set aside: the total stands",
    ]


def test_a_natural_that_would_make_a_good_total_worse_is_flagged_and_not_offered(cast):
    tab = at_desk(cast, rolled=roll(cast, (10, 10), skills=["Jumping"]).public_id)
    assert "Natural high" in tab.text
    assert "Read it as" not in tab.text
