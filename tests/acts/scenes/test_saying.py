import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.scenes import writes
from acts.scenes.models import Post
from acts.turns.waiting import turn_in
from acts.turns.writes import nudge
from kh_site.lands.viewer import Viewer
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


def says(cast, character, body="Well met."):
    return writes.say(actor=character.player, scene=cast.scene, character=character, body=body)


def awaited(cast):
    return [one.character.name for one in turn_in(Viewer(cast.creator), cast.scene).awaited]


def desk(cast, query=""):
    return Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/{query}")


def test_a_say_joins_no_queue_and_is_not_the_turn(cast):
    nudge(actor=cast.creator, scene=cast.scene)
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    twice = tab.fill("Say", body='"Well met."')
    tab.send(*twice).send(*twice)
    run_jobs()
    [post] = tab.page.select(".post.say")
    assert "Says · player1" in post.get_text()
    assert (cast.scene.orders.count(), awaited(cast)) == (0, ["Bram", "Isolde"])
    assert not cast.creator.notices.exists()
    assert cast.player1.notices.unread().filter(kind="reminder").exists()


def test_the_desk_shows_this_turns_says_among_the_orders(cast):
    says(cast, cast.bram, "Long ago.")
    cast.result()
    says(cast, cast.bram, "Is it safe?")
    cast.order(cast.isolde, "She jumps.")
    says(cast, cast.bram, "Evidently not.")
    tab = desk(cast)
    column = [one.get_text(" ", strip=True) for one in tab.page.select(".queued-orders > li")]
    assert [column[0], column[2]] == ["Bram says Is it safe?", "Bram says Evidently not."]
    assert [one.get_text() for one in tab.page.select(".said-before .prose")] == ["Is it safe?"]
    told = desk(cast, "?write=1").page.select("#happened .prose")
    assert [one.get_text() for one in told] == ["Is it safe?", "She jumps.", "Evidently not."]


def test_a_say_at_the_desk_keeps_its_labels_and_opens_whole(cast):
    cast.order(cast.isolde)
    says(cast, cast.bram, "Hm, [private]I stab[/private] " + "and so on " * 20 + "to the end.")
    tab = desk(cast)
    link = tab.page.select_one(".queued-orders .said a")
    assert "[Private to the Creators: I stab]" in link.get_text()
    whole = tab.get(link["href"]).page.find(id=link["href"].partition("#")[2])
    assert "to the end." in whole.get_text()
    assert tab.follow("Make it an order").submit("Make it an order").url.startswith("/desk/")
    assert cast.scene.orders.waiting().count() == 2


@pytest.mark.parametrize("who", ["player1", "creator"])
def test_its_writer_or_a_creator_turns_it_into_an_order_and_back(cast, who):
    says(cast, cast.isolde)
    tab = Tab(getattr(cast, who), cast.scene.get_absolute_url())
    stale = tab.follow("Make it an order").fill("Make it an order")
    tab.submit("Make it an order").send(*stale)
    run_jobs()
    assert (cast.scene.orders.waiting().count(), awaited(cast)) == (1, ["Bram"])
    assert cast.creator.notices.filter(kind="order").count() == 1

    tab.follow("Make it a Say").submit("Make it a Say")
    run_jobs()
    assert (cast.scene.orders.waiting().count(), awaited(cast)) == (0, ["Bram", "Isolde"])
    assert not cast.creator.notices.filter(kind="order").exists()
    assert "Well met." in Tab(cast.player2, cast.scene.get_absolute_url()).text
    told = [one.title for one in cast.player1.notices.filter(kind="other")]
    assert told == ["creator took Isolde’s order as a Say in The Tide Gate"] * (who == "creator")


def test_nobody_else_can_and_an_answered_order_stays_one(cast):
    with pytest.raises(PermissionDenied):
        writes.turn_into_order(actor=cast.player2, post=says(cast, cast.isolde))
    order = cast.order(cast.isolde)
    cast.result(orders=[order])
    with pytest.raises(ValidationError, match="has been answered"):
        writes.turn_into_say(actor=cast.creator, post=order.post)
    assert Post.objects.get(pk=order.pk).kind == "order"


def test_a_result_that_was_written_for_it_meanwhile_is_stopped(cast):
    order = cast.order(cast.isolde)
    writes.turn_into_say(actor=cast.player1, post=order.post)
    with pytest.raises(ValidationError, match="nothing was published"):
        cast.result(orders=[order])


def test_turning_it_back_and_forth_rolls_nothing_afresh(cast, script_dice):
    order = cast.order(cast.isolde)
    script_dice(1, 1)
    desk(cast).submit("Roll")
    writes.turn_into_say(actor=cast.player1, post=order.post)
    assert "Order withdrawn" in desk(cast).text
    writes.turn_into_order(actor=cast.player1, post=order.post)
    assert (order.acts.count(), "Rolled" in desk(cast).text) == (1, True)
