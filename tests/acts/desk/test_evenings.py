"""What real evenings bring, besides rolls."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acts.desk.edits import compare
from acts.desk.models import Act, PlainRoll, SceneNotes
from acts.scenes.models import Order, Post
from acts.scenes.writes import edit_post, withdraw_order
from tests.support.desk import at_desk, desk_path, roll
from tests.support.tab import Tab


def read_by(user, cast):
    return Tab(user, cast.scene.get_absolute_url()).text


def test_a_returned_order_leaves_the_queue_and_comes_back_unhandled(cast):
    order = cast.order(cast.isolde)
    at_desk(cast).submit("No Act")
    tab = at_desk(cast, order)
    assert "Say what you would like changed." in tab.submit("Return the order").text
    assert "No order is waiting here" in tab.submit("Return the order", note="Which gap?").text
    assert "Which gap?" in read_by(cast.player1, cast)
    assert "Which gap?" not in read_by(cast.player2, cast)

    edit_post(actor=cast.player1, post=order.post, body="She leaps the wide gap.")
    tab = at_desk(cast)
    assert "the wide gap" in tab.text
    assert tab.value("answers") is None


def test_a_note_for_an_order_withdrawn_meanwhile_is_not_lost(cast):
    order = cast.order(cast.isolde)
    tab = at_desk(cast)
    withdraw_order(actor=cast.player1, order=order)
    tab.submit("Return the order", note="A long, kind note.")
    assert "already been withdrawn" in tab.text
    assert "A long, kind note." in tab.text


@pytest.mark.parametrize(
    ("order", "ticks", "is_private"),
    [
        ("She waits. ((Is it lit?))", {}, False),
        ("She waits. ((Is it lit?))", {"privately": "on"}, True),
        ("She waits. [private]((Is it lit?))[/private]", {}, True),
        ("She waits. ((Is it lit?)) [private]She has the key.[/private]", {}, False),
    ],
)
def test_an_answer_leaves_the_order_open_and_is_as_private_as_its_question(
    cast, order, ticks, is_private
):
    cast.order(cast.isolde, order)
    tab = at_desk(cast).submit(
        "Answer" if ticks or not is_private else "Answer in private",
        answer="By one candle.",
        **ticks,
    )
    assert "The order is still open." in tab.text
    assert Order.objects.waiting().count() == 1
    assert "By one candle." in read_by(cast.player1, cast)
    assert ("By one candle." in read_by(cast.player2, cast)) is not is_private


def test_a_stray_tag_cannot_let_a_private_answer_out(cast):
    cast.order(cast.isolde, "[private]((Is he lying?))[/private]")
    typed = "Well.[/private] He is. [private]Hush."
    tab = at_desk(cast).submit("Answer in private", answer=typed)
    assert tab.value("answer") == typed
    assert not Post.objects.filter(kind=Post.Kind.TALK).exists()


def test_an_order_for_a_vanished_player_is_marked_and_comes_up_at_once(cast):
    tab = at_desk(cast).follow("Bram").follow("Act for an absent Player")
    assert "Written in the Player’s absence" in tab.submit("Send order", body="He follows.").text
    assert "written by creator in the Player’s absence" in read_by(cast.player1, cast)


def test_possessions_are_given_and_taken_from_the_desk(cast):
    tab = at_desk(cast).follow("Isolde").submit("Give it", possession="A brass key")
    at_desk(cast).submit("Publish", body="She finds a key.")
    assert cast.isolde.possessions.get().name == "A brass key"
    tab.submit("Take A brass key")
    at_desk(cast).submit("Publish", body="She drops it.")
    assert not cast.isolde.possessions.exists()


def test_plain_rolls_are_kept_apart_from_acts(cast, script_dice):
    tab = at_desk(cast).follow("Plain dice")
    assert "from 1 to 100 dice" in tab.submit("Throw", dice="0d10").text
    script_dice(2, 5, 6)
    tab.submit("Throw", dice="3 D 6 − 1", purpose="How many rats")
    assert (PlainRoll.objects.get().total, Act.objects.count()) == (12, 0)
    record = Tab(cast.creator, "/desk/lands/saltmere/record/")
    assert "How many rats" not in record.text
    assert "12 3d6−1 showing 2, 5, 6 How many rats" in record.follow("Plain rolls").text


def test_notes_saved_in_two_tabs_never_overwrite_each_other_unasked(cast):
    first, second = (at_desk(cast).follow("My notes") for _ in range(2))
    first.submit("Save", notes="The abbot lies.")
    second.submit("Save", notes="The key is wet.")
    assert SceneNotes.objects.get().text == "The abbot lies."
    assert "The abbot lies." in second.text
    assert second.value("notes") == "The key is wet."
    second.submit("Save mine in its place", notes="The abbot lies. The key is wet.")
    assert SceneNotes.objects.get().text == "The abbot lies. The key is wet."


def test_the_poll_is_empty_until_something_changes_and_then_leaves_the_panel_alone(cast):
    order = cast.order(cast.isolde)
    roll(cast, (4,), order=order)
    tab = at_desk(cast, order)
    state = {field["name"]: field["value"] for field in tab.page.select("#desk-state input")}
    assert tab.get(desk_path(cast) + "poll/", data=state).status == 204

    cast.order(cast.bram, "He waits.")
    assert "Bram" in tab.get(desk_path(cast) + "poll/", data=state).text
    assert "Show it as it is now" not in tab.text
    edit_post(actor=cast.player1, post=order.post, body="She walks.")
    assert "Show it as it is now" in tab.get(desk_path(cast) + "poll/", data=state).text
    assert not tab.page.select("#panel, [name=body]")


prose = st.lists(st.sampled_from(["she", "he", "runs", "<b>", "\n\n", "far."])).map(" ".join)


@given(prose, prose)
def test_a_shown_change_holds_every_word_of_both_versions(before, after):
    pieces = compare(before, after)
    assert " ".join(one.kept + one.removed for one in pieces).split() == before.split()
    assert " ".join(one.kept + one.added for one in pieces).split() == after.split()
