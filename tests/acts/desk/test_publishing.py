from datetime import timedelta

import pytest

from acts.desk.writes import change_act, save_notes
from acts.scenes.models import Order, Post
from acts.scenes.writes import edit_post, post_talk
from acts.turns.models import Deadline
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.drafts.writes import save
from tests.support.desk import at_desk, roll, second_creator
from tests.support.tab import Tab

SECRET = "The tide turns.\n\n[private=Isolde]It was the abbot.[/private]"


@pytest.fixture
def partner(cast):
    return second_creator(cast)


def results():
    """Without the scene's opening."""
    return Post.objects.filter(kind=Post.Kind.RESULT).count() - 1


def test_orders_that_a_creator_has_answered_are_read_and_nothing_else_is(cast):
    def unread():
        return [badge.text for badge in Tab(cast.creator, "/").page.select(".list .badge")]

    cast.order(cast.isolde)
    at_desk(cast).submit("No Act").submit("Publish", body="She lands.")
    assert unread() == []
    post_talk(actor=cast.player2, scene=cast.scene, body="Back on Friday.")
    cast.order(cast.bram)
    at_desk(cast).submit("No Act").submit("Publish", body="He waits.")
    assert unread() == ["1 new"]


def test_two_orders_of_one_character_are_told_apart(cast):
    cast.order(cast.isolde), cast.order(cast.bram), cast.order(cast.isolde, "And then.")
    names = [label.text for label in at_desk(cast).page.select(".answers label")]
    assert names == ["Isolde", "Bram", "Isolde (2)"]


def test_view_as_shows_what_that_player_is_then_served_and_publishes_nothing(cast):
    save(actor=cast.player2, key=f"reply:{cast.scene.public_id}", text="Bram’s unsent plan")
    tab, previews = at_desk(cast), {}
    for character in (cast.isolde, cast.bram):
        tab.submit("Preview", body=SECRET, view_as=character.public_id)
        previews[character] = tab.page.select_one("#as-seen .prose")
        assert "unsent plan" not in tab.html
    assert results() == 0
    assert ["abbot" in str(shown) for shown in previews.values()] == [True, False]

    tab.submit("Publish")
    for character, shown in previews.items():
        page = Tab(character.player, cast.scene.get_absolute_url()).page
        assert page.select(".post > .prose")[-1] == shown


def test_view_as_says_when_a_player_would_see_nothing(cast):
    body = "[private=Isolde]Run.[/private]"
    tab = at_desk(cast).submit("Preview", body=body, view_as=cast.bram.public_id)
    assert "They will see nothing of this result" in tab.text


def test_an_npc_voice_and_the_ticks_outlast_an_error_and_a_deadline_is_set(cast):
    reeve = create_character(actor=cast.creator, land=cast.land, name="The Reeve")
    key = cast.order(cast.isolde).post.public_id
    tab = at_desk(cast)
    tab.submit(
        "Publish", body="[private=Isodle]Go.[/private]", speaker=reeve.public_id, answers=key
    )
    assert (tab.value("speaker"), tab.value("answers"), results()) == (reeve.public_id, key, 0)
    assert "Isodle" in tab.value("body")

    tab.submit(
        "Publish", body="“Go home.”", deadline=f"{clock.now() + timedelta(days=3):%Y-%m-%dT%H:%M}"
    )
    result = Order.objects.get().result
    assert (result.character, Deadline.objects.get().result) == (reeve, result)


def test_publish_from_a_double_click_or_a_second_tab_is_one_result(cast):
    roll(cast, (4,), order=cast.order(cast.isolde))
    first, second = at_desk(cast), at_desk(cast)
    sent = first.fill("Publish", body="She falls.")
    first.send(*sent).send(*sent)
    second.submit("Publish", body="She falls.")
    assert results() == 1


def test_two_creators_never_answer_one_order_twice_and_the_second_keeps_their_text(cast, partner):
    key = cast.order(cast.isolde).post.public_id
    mine, theirs = at_desk(cast), at_desk(cast, user=partner)
    mine.submit("Publish", body="She lands.", answers=key)
    theirs.submit("Publish", body="She falls.", answers=key)
    assert "creator published a result here while you wrote" in theirs.text
    assert (results(), theirs.value("body"), theirs.value("answers")) == (1, "She falls.", None)

    theirs.submit("Publish", body="Meanwhile, a bell rings.")
    assert results() == 2


def test_two_creators_share_the_acts_but_not_ticks_notes_or_drafts(cast, partner):
    roll(cast, (4,), order=cast.order(cast.isolde), question="Does she clear it?")
    save_notes(actor=cast.creator, scene=cast.scene, text="My own scheme")
    at_desk(cast).submit("Preview", body="My own words")
    theirs = at_desk(cast, user=partner)
    assert "Does she clear it?" in theirs.text
    assert (theirs.value("answers"), theirs.value("body")) == (None, "")
    assert "My own scheme" not in theirs.follow("My notes").html


def test_an_edit_that_the_creator_has_not_seen_stops_publish_once(cast):
    order = cast.order(cast.isolde)
    tab = at_desk(cast).submit("No Act")
    edit_post(actor=cast.player1, post=order.post, body="She stays put.")
    tab.submit("Publish", body="She lands.")
    assert "Isolde’s order has been edited." in tab.text
    assert (results(), tab.page.select_one("ins").text) == (0, "stays put.")
    tab.submit("Publish", body="She stays.")
    assert Order.objects.get().status == Order.Status.ANSWERED


def test_a_result_that_leaves_every_order_waiting_says_so(cast):
    order = cast.order(cast.isolde)
    tab = at_desk(cast).submit("Publish", body="A gull cries.")
    assert "It answered no order" in tab.text
    cast.order(cast.bram)
    tab = at_desk(cast).submit("Publish", body="She lands.", answers=[order.post.public_id])
    assert "Published" in tab.text
    assert "It answered no order" not in tab.text


def test_an_act_that_is_settled_after_a_result_is_still_to_be_told(cast):
    act = roll(cast, (5,), question="Does the blow land?")
    same = {name: getattr(act, name) for name in ("details", "summary", "public_summary")}
    change_act(actor=cast.creator, act=act, what="", waiting_on="Bram", is_step=True, **same)
    cast.result("The ogre swings.")
    change_act(actor=cast.creator, act=act, what="", is_step=True, **same)
    assert "Does the blow land?" in at_desk(cast).text
    at_desk(cast).submit("Publish", body="It lands.")
    assert "Does the blow land?" not in at_desk(cast).text
