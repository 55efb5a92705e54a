"""A write from the desk is stopped when what it rests on has changed, and only then."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from acts.desk.models import Act
from acts.desk.writes.publishing import publish_from_desk
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import correct_act
from acts.scenes.models import Order, Post
from acts.scenes.writes import edit_post, retract_result, return_order, withdraw_order
from kh_site import clock
from kh_site.drafts.models import Draft
from kh_site.drafts.slots import Slot
from kh_site.drafts.writes import save_slot
from tests.support.desk import at_desk, poll, roll, second_creator
from tests.support.tab import Tab


def results():
    """Without the scene's opening."""
    return Post.objects.filter(kind=Post.Kind.RESULT).count() - 1


def others(tab):
    return [shown.text.strip() for shown in tab.page.select(".other-result")]


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize("is_same_person", [False, True])
def test_another_result_is_shown_and_no_blind_press_doubles_it(cast, reloads, is_same_person):
    key = cast.order(cast.isolde).post.public_id
    user = cast.creator if is_same_person else second_creator(cast)
    first, second = at_desk(cast), at_desk(cast, user=user)
    second.submit("Preview", body="She falls.", answers=key)
    first.submit("Publish", body="She lands.", answers=key)
    if reloads:
        second = at_desk(cast, user=user)
        assert others(second) == ["She lands."]
    for _ in range(3):
        second.submit("Publish")
        assert (results(), others(second)) == (1, ["She lands."])
        assert second.value("body") == "She falls."
    second.submit("Publish", as_well="on")
    assert (results(), others(at_desk(cast, user=user))) == (2, [])


def test_a_third_result_is_not_covered_by_having_read_the_second(cast):
    tab = at_desk(cast)
    cast.result("A bell.")
    tab.submit("Publish", body="A gull.")
    cast.result("A horn.")
    assert others(tab.submit("Publish", as_well="on")) == ["A horn."]


def test_a_draft_begun_after_a_result_is_not_stopped_by_it(cast):
    partner = second_creator(cast)
    at_desk(cast).submit("Preview", body="She lands.").submit("Publish")
    for user in (cast.creator, partner):
        at_desk(cast, user=user).submit("Preview", body=f"{user} goes on.")
        assert "Published" in at_desk(cast, user=user).submit("Publish").text


def test_a_result_that_was_retracted_stops_nothing(cast):
    tab = at_desk(cast)
    retract_result(actor=cast.creator, result=cast.result("Too soon."))
    assert "Published" in tab.submit("Publish", body="She lands.").text


def test_the_poll_shows_a_new_result_with_no_order_in_hand(cast):
    tab = at_desk(cast)
    assert poll(tab).status_code == 204
    cast.result("A bell rings.")
    assert "A bell rings." in poll(tab).content.decode()
    assert poll(tab.submit("Publish", body="A gull.")).status_code == 204


def test_a_result_from_a_fast_clock_neither_blocks_the_next_nor_hides_it(cast):
    partner = second_creator(cast)
    with clock.set_to(clock.now() + timedelta(hours=1)):
        cast.result("From the future.")
    first, second = at_desk(cast, user=partner), at_desk(cast)
    assert "Published" in first.submit("Publish", body="She lands.").text
    assert others(second.submit("Publish", body="She falls.")) == ["She lands."]


def test_caught_up_at_still_stops_a_program_for_another_creators_result(cast):
    given = {"scene": cast.scene, "orders": {}, "caught_up_at": clock.now()}
    cast.result("A bell.")
    with pytest.raises(ValidationError, match="published a result"):
        publish_from_desk(actor=second_creator(cast), body="A gull.", **given)
    publish_from_desk(actor=cast.creator, body="A gull.", **given)


def correct(cast, act):
    attempt = Attempt(character=act.character, creativity=2)
    correct_act(actor=cast.creator, act=act, attempt=attempt)


def test_dice_that_changed_stop_publish_once(cast):
    act = roll(cast, (4,), order=cast.order(cast.isolde))
    tab = at_desk(cast)
    correct(cast, act)
    assert "Isolde’s dice have changed" in tab.submit("Publish", body="She falls.").text
    assert "Published" in tab.submit("Publish").text


def test_an_act_that_changed_is_not_revealed_unread(cast):
    act = roll(cast, (4,))
    tab = Tab(cast.creator, act.get_absolute_url())
    correct(cast, act)
    assert "changed while you looked" in tab.submit("Reveal to the Players").text
    assert not Act.objects.get().is_revealed
    tab.submit("Reveal to the Players")
    assert Act.objects.get().is_revealed


@pytest.mark.parametrize(("button", "field"), [("Return the order", "note"), ("Answer", "answer")])
def test_a_reply_to_an_order_that_was_edited_is_stopped_once_and_kept(cast, button, field):
    order = cast.order(cast.isolde, "She climbs. ((Is it lit?))")
    tab = at_desk(cast)
    edit_post(actor=cast.player1, post=order.post, body="She waits. ((Is it wet?))")
    tab.submit(button, **{field: "Not quite."})
    assert "has been edited, so nothing was sent" in tab.text
    assert ("Is it wet?" in tab.text, tab.value(field)) == (True, "Not quite.")
    assert (Order.objects.get().status, Post.objects.count()) == ("waiting", 2)
    assert "nothing was sent" not in tab.submit(button).text


def test_a_draft_first_saved_after_another_result_still_hears_of_it(cast):
    tab = at_desk(cast)
    cast.result("A bell.")
    tab.submit("Preview", body="A gull.")
    assert others(at_desk(cast).submit("Publish")) == ["A bell."]


def test_an_answer_or_a_stand_in_sent_again_after_a_lost_answer_is_stopped_once(cast):
    cast.order(cast.isolde, "She climbs. ((Is it lit?))")
    stand_in = reverse("desk_stand_in", args=[cast.scene.public_id, cast.bram.public_id])
    for tab, button, field in [
        (at_desk(cast), "Answer", "answer"),
        (Tab(cast.creator, stand_in), "Send order", "body"),
    ]:
        tab.client.post(*tab.fill(button, **{field: "Wait."})[1:])
        posts = Post.objects.count()
        assert "has arrived" in tab.submit(button, **{field: "Wait here."}).text
        assert (tab.value(field), Post.objects.count()) == ("Wait here.", posts)
        tab.submit(button)
        assert Post.objects.count() == posts + 1


@pytest.mark.parametrize("how", ["answered", "returned", "withdrawn"])
def test_choices_about_an_order_go_when_it_leaves_the_queue_and_words_stay(cast, how):
    order, other = cast.order(cast.isolde, "She climbs. ((Is it lit?))"), cast.order(cast.bram)
    for one in (order, other):
        for key in at_desk(cast, one).page.select("[data-form-draft]"):
            slot = Slot(key["value"], "one")
            save_slot(actor=cast.creator, slot=slot, text="", fields={"/mark": ["2"]}, stamp=1)
    assert Draft.objects.without_text().count() == 5
    note = Slot(f"return:{cast.scene.public_id}{order.post.public_id}", "two")
    save_slot(actor=cast.creator, slot=note, text="An unsent note", fields={}, stamp=1)
    if how == "answered":
        cast.result(orders=[order])
    elif how == "returned":
        return_order(actor=cast.creator, order=order, note="Where?")
    else:
        withdraw_order(actor=cast.player1, order=order)
    left = Draft.objects.without_text()
    assert [draft.key.endswith(other.post.public_id) for draft in left] == [True, True]
    assert "An unsent note" in Tab(cast.creator, "/drafts/").text
