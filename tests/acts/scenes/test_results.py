import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.scenes.models import Order
from acts.scenes.writes import close_scene, publish_result, reopen_scene, withdraw_order
from characters.sheets.writes import create_character
from tests.support.tab import Tab


def test_one_result_answers_the_chosen_orders_and_leaves_the_rest(cast):
    first, second = cast.order(cast.isolde), cast.order(cast.bram)
    late = cast.order(cast.isolde, "And another thing.")
    result = cast.result(orders=[first, second])
    assert set(result.answers.all()) == {first, second}
    assert list(Order.objects.waiting()) == [late]


def test_a_player_cannot_publish(cast):
    with pytest.raises(PermissionDenied):
        publish_result(actor=cast.player1, scene=cast.scene, body="I win.")


def test_an_order_is_answered_once(cast):
    order = cast.order(cast.isolde)
    first = cast.result("She lands.", [order])
    assert cast.result("She lands.", [order]) == first
    with pytest.raises(ValidationError, match="already answered Isolde"):
        cast.result("She falls.", [order])


def test_an_order_withdrawn_meanwhile_stops_the_whole_result(cast):
    orders = [cast.order(cast.isolde), cast.order(cast.bram)]
    withdraw_order(actor=cast.player2, order=orders[1])
    with pytest.raises(ValidationError, match="Bram’s order has been withdrawn"):
        cast.result(orders=orders)
    assert list(Order.objects.waiting()) == orders[:1]


def test_a_result_must_give_each_order_something_to_read(cast):
    with pytest.raises(ValidationError, match="Bram, who could read none"):
        cast.result("[private=Isolde]Run.[/private]", [cast.order(cast.bram)])


def test_a_retracted_result_reopens_its_orders_and_is_kept_for_creators(cast):
    order = cast.order(cast.isolde)
    result = cast.result("She drowns.", [order])
    tab = Tab(cast.creator, f"/posts/{result.public_id}/take-back/").submit("Retract it")
    assert list(Order.objects.waiting()) == [order]
    assert "She drowns." in tab.text
    assert "She drowns." not in Tab(cast.player1, tab.url).text


def test_an_unmet_npc_can_speak_without_a_link_to_its_sheet(cast):
    npc = create_character(actor=cast.creator, land=cast.land, name="A Voice", is_known=False)
    publish_result(actor=cast.creator, scene=cast.scene, body="Who goes there?", speaker=npc)
    assert npc.public_id in Tab(cast.creator, cast.scene.get_absolute_url()).html
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    assert "A Voice" in tab.text
    assert npc.public_id not in tab.html


def test_orders_leave_the_queue_with_a_closed_scene_and_return_with_it(cast):
    order = cast.order(cast.isolde)
    close_scene(actor=cast.creator, scene=cast.scene)
    assert not Order.objects.waiting().exists()
    reopen_scene(actor=cast.creator, scene=cast.scene)
    assert list(Order.objects.waiting()) == [order]


def test_results_are_told_under_the_narrator_s_name_from_when_it_is_given(cast):
    Tab(cast.creator, "/lands/saltmere/settings/").submit("Save", narrator="The <Tide>")
    cast.scene.land.refresh_from_db()
    result = cast.result()
    page = Tab(cast.player1, cast.scene.get_absolute_url())
    assert [name.text for name in page.page.select(".post-name")] == ["creator", "The <Tide>"]
    assert "Narrated by creator" in page.text
    assert '[quote="The <Tide>"]' in page.get(f"/posts/{result.public_id}/quote/").value("body")
