import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.scenes.models import Order, Post
from acts.scenes.writes import close_scene, move_in, move_out, return_order, submit_order
from characters.sheets.writes import create_character
from kh_site.prose import POST_LIMIT
from tests.support.tab import Tab


def at_scene(cast, user):
    return Tab(user, cast.scene.get_absolute_url())


def standing(tab):
    return [badge.text for badge in tab.page.select("[data-standing]")]


def test_a_player_sends_an_order_and_sees_it_wait_and_then_answered(cast):
    tab = at_scene(cast, cast.player1).submit("Send order", body="She leaps.")
    order = Order.objects.get()
    assert (order.post.character, standing(tab)) == (cast.isolde, ["Waiting"])
    cast.result("She lands.", [order])
    assert standing(tab.get(tab.url)) == ["Answered"]
    assert "She lands." in tab.text


def test_another_player_is_not_told_whether_an_order_was_answered(cast):
    cast.result("[private=Isolde]You land.[/private]", [cast.order(cast.isolde)])
    assert standing(at_scene(cast, cast.player1)) == ["Answered"]
    assert standing(at_scene(cast, cast.player2)) == []


def test_a_preview_stores_nothing_and_is_what_gets_posted(cast):
    body = '"Run," she *says*. [private=Bram]Left.[/private]'
    tab = at_scene(cast, cast.player1).submit("Preview", body=body)
    previewed = tab.page.select_one(".preview .post > .prose")
    assert (Order.objects.count(), tab.value("body")) == (0, body)
    tab.submit("Send order")
    assert tab.page.select(".post > .prose")[-1] == previewed


def test_a_double_click_makes_one_order(cast):
    tab = at_scene(cast, cast.player1)
    click = tab.fill("Send order", body="She leaps.")
    assert tab.send(*click).url == tab.send(*click).url
    assert Order.objects.count() == 1


def test_the_same_order_from_two_tabs_is_one_order(cast):
    first, second = at_scene(cast, cast.player1), at_scene(cast, cast.player1)
    for tab in (first, second):
        tab.submit("Send order", body="She leaps.")
    assert Order.objects.count() == 1


def test_new_text_sent_with_a_used_key_is_not_dropped(cast):
    tab = at_scene(cast, cast.player1)
    method, url, data = tab.fill("Send order", body="She leaps.")
    tab.send(method, url, data)
    tab.send(method, url, data | {"body": "She rolls."})
    assert Order.objects.count() == 2


def test_text_one_character_over_the_limit_is_refused_with_the_count_and_kept(cast):
    at_limit = ("word\n" * (POST_LIMIT // 5))[:-1] + "."
    tab = at_scene(cast, cast.player1).submit("Send order", body=at_limit + "!")
    assert "50,001 characters, 1 over" in tab.text
    assert tab.value("body") == at_limit + "!"
    tab.submit("Send order", body=at_limit.replace("\n", "\r\n"))
    assert Order.objects.get().post.source() == at_limit


def test_a_misaddressed_secret_is_refused_beside_the_field_and_kept(cast):
    body = "Hush. [private=Barm]The abbot.[/private]"
    tab = at_scene(cast, cast.player1).submit("Send order", body=body)
    assert "Barm" in tab.page.find(id="id_body_error").text
    assert (tab.value("body"), Order.objects.count()) == (body, 0)


def test_a_writer_is_told_of_a_post_made_meanwhile_and_a_second_try_sends(cast):
    tab = at_scene(cast, cast.player1)
    cast.order(cast.bram, "He shouts a warning.")
    tab.submit("Send order", body="She leaps.")
    assert "Bram posted while you were writing" in tab.text
    assert "He shouts a warning." in tab.text
    assert (tab.value("body"), Order.objects.count()) == ("She leaps.", 1)
    tab.submit("Send order")
    assert Order.objects.count() == 2


def test_a_post_that_the_writer_cannot_see_does_not_stop_them(cast):
    tab = at_scene(cast, cast.player1)
    cast.order(cast.bram, "[private]He pockets the key.[/private]")
    tab.submit("Send order", body="She leaps.")
    assert Order.objects.count() == 2


def test_a_player_with_two_characters_keeps_their_choice_through_a_preview(cast):
    cat = create_character(actor=cast.creator, land=cast.land, name="Tib", player=cast.player1)
    tab = at_scene(cast, cast.player1).submit("Preview", body="Mrr.", character=cat.public_id)
    tab.submit("Send order")
    assert Order.objects.get().post.character == cat
    assert cat in cast.scene.cast()


def test_talk_out_of_character_joins_no_queue(cast):
    at_scene(cast, cast.player1).submit("Post out of character", body="Back soon.")
    assert cast.scene.posts.filter(kind=Post.Kind.TALK).count() == 1
    assert not Order.objects.exists()


@pytest.mark.parametrize("upset", ["closed", "moved out", "removed"])
def test_text_is_kept_when_the_writer_has_lost_their_place_meanwhile(cast, upset):
    tab = at_scene(cast, cast.player1)
    if upset == "closed":
        close_scene(actor=cast.creator, scene=cast.scene)
    elif upset == "moved out":
        move_out(actor=cast.creator, scene=cast.scene, character=cast.isolde)
    else:
        cast.land.memberships.filter(user=cast.player1).delete()
    tab.submit("Send order", body="Nine hundred words.")
    assert tab.value("body") == "Nine hundred words."
    assert cast.scene.posts.count() == 1


def test_an_order_is_never_turned_into_talk_or_given_to_another_character(cast):
    create_character(actor=cast.creator, land=cast.land, name="Tib", player=cast.player1)
    tab = at_scene(cast, cast.player1)
    move_out(actor=cast.creator, scene=cast.scene, character=cast.isolde)
    tab.submit("Send order", body="She leaps.", character=cast.isolde.public_id)
    assert "cannot act in this scene" in tab.text
    assert cast.scene.posts.count() == 1


def test_only_its_player_or_a_creator_sends_a_characters_order(cast):
    order = {"scene": cast.scene, "character": cast.isolde, "body": "She waits."}
    for outsider in (cast.player2, cast.creator2):
        with pytest.raises(PermissionDenied):
            submit_order(actor=outsider, **order)
    assert not submit_order(actor=cast.player1, **order).post.is_by_proxy
    assert submit_order(actor=cast.creator, **order).post.is_by_proxy
    assert "in the Player’s absence" in at_scene(cast, cast.player2).text


def test_a_character_who_was_moved_out_acts_again_once_moved_in(cast):
    move_out(actor=cast.creator, scene=cast.scene, character=cast.isolde)
    with pytest.raises(ValidationError, match="not in this scene"):
        cast.order(cast.isolde)
    move_in(actor=cast.creator, scene=cast.scene, character=cast.isolde)
    assert cast.order(cast.isolde).status == "waiting"


def test_a_withdrawn_order_leaves_the_queue_and_stays_with_its_writer(cast):
    cast.order(cast.isolde, "She dithers.")
    tab = at_scene(cast, cast.player1).follow("Withdraw").submit("Withdraw it")
    assert not Order.objects.waiting().exists()
    assert "She dithers." in tab.text
    assert "She dithers." not in at_scene(cast, cast.player2).text


def test_an_order_answered_meanwhile_cannot_be_withdrawn(cast):
    order = cast.order(cast.isolde)
    tab = at_scene(cast, cast.player1).follow("Withdraw")
    cast.result(orders=[order])
    assert "has been answered" in tab.submit("Withdraw it").text
    assert Order.objects.get().status == "answered"


def test_a_returned_order_waits_again_once_it_is_rewritten(cast):
    return_order(actor=cast.creator, order=cast.order(cast.isolde), note="Which roof?")
    assert "Which roof?" not in at_scene(cast, cast.player2).text
    tab = at_scene(cast, cast.player1)
    assert "Which roof?" in tab.text
    tab.follow("Rewrite it").submit("Send order", body="From the net loft.")
    assert standing(tab) == ["Waiting"]


def test_the_word_count_leaves_out_talk_out_of_character(cast):
    order = cast.order(cast.isolde, "She leaps the gap. ((Is it far at all?))")
    assert (order.word_count, order.has_ooc) == (4, True)


def test_posting_past_the_hourly_limit_is_refused_and_the_text_kept(cast, settings):
    settings.POSTS_PER_HOUR = 2
    tab = at_scene(cast, cast.player1)
    for body in ("One.", "Two.", "Three."):
        tab.submit("Send order", body=body)
    assert (Order.objects.count(), tab.value("body")) == (2, "Three.")
    assert "2 posts within an hour" in tab.text
