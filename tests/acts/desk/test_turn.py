"""A turn by plain form posts, with no JavaScript."""

from acts.desk.models import Act
from acts.scenes.models import Order, Post
from acts.scenes.writes import edit_post, retract_result, withdraw_order
from tests.support.desk import at_desk, roll, skill_ids
from tests.support.tab import Tab


def in_hand(tab):
    return tab.page.select_one("#resolution [data-focus]:is(h2)").text


def ticked(tab):
    return [box.parent.text.strip() for box in tab.page.select("[name=answers][checked]")]


def test_a_creator_rolls_rules_no_act_and_answers_both_with_one_result(cast, script_dice):
    cast.order(cast.isolde)
    cast.order(cast.bram, "He waits.")
    tab = Tab(cast.creator, "/desk/").follow("Start with the oldest")
    assert (in_hand(tab), ticked(tab)) == ("Isolde", [])

    script_dice(5, 6)
    rain = {"difficulty-label-0": "Heavy rain", "difficulty-value-0": "−3"}
    skills = skill_ids(cast.isolde, "Climbing", "Jumping")
    tab.submit("Roll", question="Does she clear it?", skills=skills, writing="1", **rain)
    assert "5 + 6 + 2 = 13 modest success" in tab.text
    assert "13 modest success · thanks to Jumping +4" in tab.text
    assert (in_hand(tab), ticked(tab)) == ("Bram", ["Isolde"])

    tab.submit("No Act")
    assert (in_hand(tab), ticked(tab)) == ("Every order here is handled", ["Isolde", "Bram"])

    tab.submit("Publish", body="She lands lightly, and Bram follows.")
    assert "Your desk is clear" in tab.text
    seen = Tab(cast.player1, cast.scene.get_absolute_url()).text
    assert "She lands lightly" in seen
    assert not [word for word in ("Does she clear", "modest", "Heavy rain") if word in seen]


def test_a_double_click_on_roll_is_one_roll(cast, script_dice):
    cast.order(cast.isolde)
    tab = at_desk(cast)
    script_dice(7)
    sent = tab.fill("Roll")
    tab.send(*sent).send(*sent)
    assert Act.objects.count() == 1
    assert "no dice were thrown" not in tab.text


def test_roll_from_a_second_tab_throws_no_dice_until_it_has_seen_the_first(cast, script_dice):
    cast.order(cast.isolde)
    first, second = at_desk(cast), at_desk(cast)
    script_dice(7)
    first.submit("Roll")
    second.submit("Roll", question="Still mine?")
    assert Act.objects.count() == 1
    assert "no dice were thrown" in second.text
    assert second.value("question") == "Still mine?"

    script_dice(2)
    second.submit("Roll")
    assert Act.objects.count() == 2


def test_an_order_withdrawn_meanwhile_is_not_rolled_for(cast, script_dice):
    order = cast.order(cast.isolde)
    tab = at_desk(cast)
    withdraw_order(actor=cast.player1, order=order)
    assert "Isolde’s order has been withdrawn." in tab.submit("Roll").text
    assert not Act.objects.exists()


def test_an_edit_after_the_roll_is_shown_and_the_version_judged_is_kept(cast):
    order = cast.order(cast.isolde, "She leaps the gap.")
    act = roll(cast, (4,), order=order)
    edit_post(actor=cast.player1, post=order.post, body="She walks round the gap.")
    tab = at_desk(cast)
    assert [tab.page.select_one(tag).text.strip() for tag in ("del", "ins")] == [
        "leaps",
        "walks round",
    ]
    assert "Edited since" in tab.text

    tab.submit("The roll stands")
    assert "Edited since" not in tab.text
    assert Act.objects.get() == act
    assert (Act.objects.get().order_text, Act.objects.get().order_version) == (
        "She leaps the gap.",
        1,
    )


def test_an_edit_just_before_the_roll_is_not_taken_for_the_version_judged(cast, script_dice):
    order = cast.order(cast.isolde, "She leaps the gap.")
    tab = at_desk(cast)
    edit_post(actor=cast.player1, post=order.post, body="She flies.")
    script_dice(4)
    assert "Edited since" in tab.submit("Roll").text
    assert Act.objects.get().order_text == "She leaps the gap."


def test_a_result_need_not_wait_for_every_order(cast):
    roll(cast, (4,), order=cast.order(cast.isolde))
    left = cast.order(cast.bram, "He waits.")
    tab = at_desk(cast).submit("Publish", body="She falls short.")
    assert list(Order.objects.waiting()) == [left]
    assert in_hand(tab) == "Bram"


def test_a_retracted_result_reopens_its_orders_with_their_acts(cast):
    order = cast.order(cast.isolde)
    roll(cast, (4,), order=order, question="Does she clear it?")
    at_desk(cast).submit("Publish", body="She *falls* short.")
    retract_result(actor=cast.creator, result=Post.objects.latest("posted_at"))
    tab = at_desk(cast)
    assert ticked(tab) == ["Isolde"]
    assert "Does she clear it?" in tab.text
    assert "She *falls* short." in tab.follow("Previous result").text


def test_rolls_ticks_and_the_draft_follow_the_creator_to_another_device(cast):
    first, second = cast.order(cast.isolde), cast.order(cast.bram, "He waits.")
    roll(cast, (4,), order=first)
    roll(cast, (9,), order=second)
    tab = at_desk(cast).submit("Preview", body="Half a thought")
    tab.client.post(
        f"/desk/scenes/{cast.scene.public_id}/tick/",
        {"order": second.post.public_id, "csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")},
    )
    elsewhere = at_desk(cast)
    assert (elsewhere.value("body"), ticked(elsewhere)) == ("Half a thought", ["Isolde"])
    assert "9 setback" in elsewhere.text
