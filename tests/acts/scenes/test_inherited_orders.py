"""An unanswered order goes with its Character, and its secrets keep their readers."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.scenes import writes
from acts.scenes.models import Order, Passage
from acts.scenes.writes.redrawing import redraw_some
from characters.sheets.writes import hand_over_character
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player
from tests.support.tab import Tab

BODY = "She leaps.\n\n[private]She has the key.[/private]\n\n[private=Bram]Follow me.[/private]"


@pytest.fixture
def order(cast):
    order = cast.order(cast.isolde, BODY)
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.stranger)
    return order


def read_by(user, order):
    passages = Passage.objects.visible_to(Viewer(user)).filter(post=order.post)
    return list(passages.values_list("text", flat=True))


def test_the_new_player_withdraws_a_waiting_order_and_the_last_one_cannot(cast, order):
    for page in ("edit", "take-back"):
        assert Tab(cast.player1, f"/posts/{order.post.public_id}/{page}/").status == 404
    with pytest.raises(PermissionDenied):
        writes.withdraw_order(actor=cast.player1, order=order)
    tab = Tab(cast.stranger, cast.scene.get_absolute_url()).follow("Withdraw").submit("Withdraw it")
    assert tab.status == 200
    assert Order.objects.get().status == Order.Status.WITHDRAWN


def test_the_editor_shows_the_new_player_none_of_the_last_ones_secrets(cast, order):
    tab = Tab(cast.stranger, cast.scene.get_absolute_url()).follow("Edit")
    assert tab.value("body") == "She leaps."
    assert "has the key" not in tab.html
    assert "She climbs." in tab.submit("Save", body="She climbs.").text


def test_the_new_players_edit_keeps_each_secret_for_its_readers(cast, order):
    for body in ("She waits.", "She climbs."):
        writes.edit_post(actor=cast.stranger, post=order.post, body=body)
    for _ in range(2):
        assert read_by(cast.stranger, order) == ["She climbs."]
        assert read_by(cast.player2, order) == ["She climbs.", "Follow me."]
        assert read_by(cast.creator, order) == ["She climbs.", "She has the key.", "Follow me."]
        Passage.objects.update(renderer=0)
        redraw_some(10)
    assert "has the key" not in Tab(cast.stranger, f"/posts/{order.post.public_id}/history/").html


def test_a_secret_that_the_last_player_would_read_is_refused(cast, order):
    with pytest.raises(ValidationError, match="player1 wrote this order, and would read"):
        writes.edit_post(actor=cast.stranger, post=order.post, body="Hm. [private]Mine[/private]")


def test_a_returned_order_is_the_new_players_to_send_again(cast):
    order = cast.order(cast.isolde, BODY)
    writes.return_order(actor=cast.creator, order=order, note="Which gap?")
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    assert not cast.player1.notices.filter(kind="return").exists()
    assert "Which gap?" in Tab(cast.player2, "/inbox/").text
    writes.edit_post(actor=cast.player2, post=order.post, body="She leaps.")
    assert (Order.objects.get().status, order.post.version) == (Order.Status.WAITING, 1)


def test_an_answered_order_stays_its_writers_to_mend(cast, order):
    cast.result(orders=[order])
    with pytest.raises(PermissionDenied):
        writes.edit_post(actor=cast.stranger, post=order.post, body="She fell.")
    writes.edit_post(actor=cast.player1, post=order.post, body="She leapt.")


def test_an_order_that_the_new_player_cannot_read_is_not_theirs_to_change(cast):
    order = cast.order(cast.isolde, "[private]She hides.[/private]")
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    with pytest.raises(PermissionDenied):
        writes.edit_post(actor=cast.player2, post=order.post, body="She shouts.")


def test_an_edit_in_a_private_scene_cannot_add_a_passage_for_someone_who_would_never_read_it(cast):
    crypt = cast.private_scene(cast.isolde)
    tab = Tab(cast.creator, f"/posts/{crypt.posts.get().public_id}/edit/")
    body = "It is dark. [private=Bram]A whisper.[/private]"
    assert "Bram is not in this private scene" in tab.submit("Save", body=body).text
    assert tab.value("body") == body
    writes.move_in(actor=cast.creator, scene=crypt, character=cast.bram, reads_back=False)
    assert "Bram came in after this post" in tab.submit("Save").text


def test_a_post_with_a_passage_for_someone_who_has_since_left_can_still_be_mended(cast):
    crypt = cast.private_scene(cast.isolde, cast.bram, body="Drak. [private=Bram]Psst.[/private]")
    writes.move_out(actor=cast.creator, scene=crypt, character=cast.bram)
    body = "Dark. [private=Bram]Psst.[/private]"
    assert writes.edit_post(actor=cast.creator, post=crypt.posts.get(), body=body).version == 2
