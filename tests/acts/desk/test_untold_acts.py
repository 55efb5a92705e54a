"""An Act stays at the desk until a result has told it, or it is set aside."""

from importlib import import_module

import pytest
from django.apps import apps

from acts.desk.models import Act
from acts.desk.writes import change_act, hand_back
from acts.scenes.models import Post
from acts.scenes.writes import edit_post, retract_result, withdraw_order
from tests.support.desk import at_desk, roll, second_creator
from tests.support.other_games import krendel_table
from tests.support.tab import Tab


def listed(tab):
    return [question.text for question in tab.page.select(".advice > li > i")]


def step(cast, act, **changes):
    same = {name: getattr(act, name) for name in ("details", "summary", "public_summary")}
    change_act(actor=cast.creator, act=act, what="", **same, **changes)


@pytest.mark.parametrize("modifiers", [{}, {"writing": "2"}])
def test_correcting_after_an_edit_judges_the_new_text_and_publish_goes_through(cast, modifiers):
    order = cast.order(cast.isolde)
    roll(cast, (4,), order=order)
    edit_post(actor=cast.player1, post=order.post, body="She flies.")
    tab = at_desk(cast).follow("Correct")
    assert tab.page.select_one("ins").text == "flies."
    assert "Edited since" not in tab.submit("Save the correction", **modifiers).text
    assert "Published" in tab.submit("Publish", body="She lands.").text
    assert Act.objects.get().order_text == "She flies."


def test_an_edit_made_while_the_correction_was_open_is_still_to_be_judged(cast):
    order = cast.order(cast.isolde)
    roll(cast, (4,), order=order)
    tab = at_desk(cast, order).follow("Correct")
    edit_post(actor=cast.player1, post=order.post, body="She flies.")
    assert "Edited since" in tab.submit("Save the correction", writing="2").text
    assert Act.objects.get().order_text == "She leaps the gap."


def test_any_games_correction_judges_the_edit_and_a_players_step_does_not(cast):
    order = cast.order(cast.isolde)
    act = roll(cast, (4,), order=order)
    edit_post(actor=cast.player1, post=order.post, body="She flies.")
    step(cast, act, is_step=True)
    assert "Edited since" in at_desk(cast).text
    step(cast, act, version=act.version)
    assert "Edited since" not in at_desk(cast).text


@pytest.mark.parametrize("fate", ["returned", "withdrawn"])
def test_the_roll_for_an_order_that_left_the_queue_is_shown_with_the_next(cast, fate):
    order = cast.order(cast.isolde)
    roll(cast, (1,), order=order, question="Does she clear it?")
    if fate == "returned":
        hand_back(actor=cast.creator, order=order, note="Which gap?")
    else:
        withdraw_order(actor=cast.player1, order=order)
    at_desk(cast).submit("Publish", body="A gull cries.")
    cast.order(cast.isolde, "She leaps it, carefully.")
    tab = at_desk(cast)
    assert f"Isolde’s {fate} order, and not yet told: Does she clear it? 1," in tab.text
    assert "Does she clear it?" not in tab.submit("Set aside").text


def test_an_act_with_no_order_outlasts_anothers_result_and_returns_with_a_retraction(cast):
    roll(cast, (4,), question="Is she seen?")
    at_desk(cast, user=second_creator(cast)).submit("Publish", body="A gull cries.")
    assert "Acts to tell" in Tab(cast.creator, "/desk/").text
    assert listed(at_desk(cast)) == ["Is she seen?"]
    assert "Acts to tell" not in at_desk(cast).submit("Publish", body="A guard turns.").text
    assert listed(at_desk(cast)) == []
    retract_result(actor=cast.creator, result=Post.objects.latest("posted_at"))
    assert listed(at_desk(cast)) == ["Is she seen?"]


def test_a_result_tells_only_the_acts_that_were_shown_and_ticked(cast):
    unticked, _ = roll(cast, (4,), question="Unticked?"), roll(cast, (4,), question="Told?")
    tab = at_desk(cast)
    token = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
    tab.send("post", f"{unticked.get_absolute_url()}tick/", token)
    roll(cast, (4,), question="Unseen?")
    tab.submit("Publish", body="A guard turns.")
    assert listed(at_desk(cast)) == ["Unticked?", "Unseen?"]


def test_the_other_side_of_a_contest_is_told_with_the_order(cast, script_dice):
    cast.order(cast.isolde)
    script_dice(4, 5)
    tab = at_desk(cast).follow("Contest").submit("Bram").submit("Roll", question="Who?")
    assert listed(tab.submit("Publish", body="A gull.", answers=[])) == ["Who?", "Who?"]
    tab.submit("Publish", body="She wins.")
    assert listed(at_desk(cast)) == []


def test_an_act_that_was_set_aside_is_in_the_record_and_can_be_brought_back(cast):
    act = roll(cast, (4,), question="Is she seen?")
    assert listed(at_desk(cast, "none").submit("Set aside")) == []
    page = Tab(cast.creator, act.get_absolute_url())
    assert "Set aside, untold" in page.text
    page.submit("Bring it back to the desk")
    assert listed(at_desk(cast)) == ["Is she seen?"]


def test_a_test_that_waits_on_its_player_is_listed_after_the_result_and_so_is_its_outcome(cast):
    table = krendel_table(cast)
    order = table.order()
    table.attack(table.first, table.hero, 3, order=order)
    table.desk(order).submit("Publish", body="It swings.", answers=order.post.public_id)
    tab = table.desk()
    assert (len(tab.page.select(".advice > li")), tab.value("tells")) == (1, None)
    table.in_scene(cast.player1).submit("Let it through")
    tab = table.desk()
    assert "Hild takes 3 damage" in tab.text
    tab.submit("Publish", body="It lands.")
    assert not table.desk().page.select(".advice > li")


def test_acts_that_release_1_0_had_dropped_do_not_come_back(cast):
    withdrawn = cast.order(cast.isolde)
    roll(cast, (4,), order=withdrawn, question="Withdrawn?")
    withdraw_order(actor=cast.player1, order=withdrawn)
    roll(cast, (4,), question="Old?")
    step(cast, roll(cast, (4,), question="Waiting?"), waiting_on="Bram", is_step=True)
    cast.result("A gull cries.")
    roll(cast, (4,), question="New?")
    import_module("acts.desk.migrations.0006_acts_told_before").mark_told(apps, None)
    assert listed(at_desk(cast)) == ["Waiting?", "New?"]
