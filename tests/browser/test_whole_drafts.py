"""Drafts of whole forms and of the desk's panels, and refusals, in a real browser."""

import pytest
from playwright.sync_api import expect

from acts.desk.models import Act
from acts.scenes.models import Order, Scene
from kh_site.drafts.models import Draft
from tests.browser.test_desk import comes_up, mark, settled
from tests.browser.test_nothing_typed_is_lost import another_tab, type_and_save
from tests.browser.writing import box_of, press
from tests.support.chromium import PHONE, assert_accessible
from tests.support.desk import desk_path
from tests.support.other_games import krendel_table, viviiix_table

NEW_SCENE = "/lands/saltmere/scenes/new/"


def come_back_to(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def write_a_secret(page):
    type_and_save(page, "It was the abbot.")
    page.get_by_label("Title").fill("The Crypt")
    page.get_by_label("Its Characters only").check()
    page.get_by_label("Isolde").uncheck()


def open_and_check(page, cast):
    press(page, "Open the scene")
    expect(page.locator("h1")).to_have_text("The Crypt")
    scene = Scene.objects.get(title="The Crypt")
    assert (scene.is_private, list(scene.cast())) == (True, [cast.bram])


def test_choices_made_offline_come_back_with_the_text(visit, cast):
    page = visit(cast.creator, NEW_SCENE)
    type_and_save(page, "It was the abbot.")
    page.context.set_offline(True)
    page.get_by_label("Title").fill("The Crypt")
    page.get_by_label("Its Characters only").check()
    page.get_by_label("Isolde").uncheck()
    expect(page.locator(".composer-trouble")).to_contain_text("kept on this device")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(NEW_SCENE)
    expect(page.get_by_label("Its Characters only")).to_be_checked()
    open_and_check(page, cast)
    page.errors.clear()


def test_joining_a_private_draft_or_switching_to_it_keeps_it_private(visit, cast):
    page = visit(cast.creator, NEW_SCENE)
    adding, switching = another_tab(page), another_tab(page)
    write_a_secret(page)
    expect(page.locator(".composer-saved")).to_have_text("Draft saved")
    come_back_to(switching)
    type_and_save(adding, "Rain.")
    switching.get_by_text("You have another draft").click()
    press(switching, "Switch to it")
    expect(box_of(switching)).to_have_value("It was the abbot.")
    adding.get_by_text("You have another draft").click()
    press(adding, "Add it below")
    expect(adding.get_by_label("Its Characters only")).to_be_checked()
    expect(adding.locator(".composer-lost")).to_contain_text("Who may read it?")
    open_and_check(switching, cast)


def test_a_tab_whose_draft_was_replaced_says_so_and_switching_keeps_both(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    type_and_save(page, "Plan A")
    type_and_save(another_tab(page), "Plan B")
    come_back_to(page)
    expect(page.locator(".composer-trouble")).to_contain_text("what is here is not saved")
    expect(page.locator(".composer-saved")).to_be_empty()
    page.get_by_text("You have another draft").click()
    press(page, "Switch to it")
    expect(box_of(page)).to_have_value("Plan B")
    expect(page.locator(".other-draft .draft-text")).to_have_text("Plan A")


def test_a_lost_answer_and_one_more_word_do_not_make_two_orders(visit, cast):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = visit(cast.player1, cast.scene.get_absolute_url())
    page.route("**/reply/", lose_the_answer, times=1)
    box_of(page).fill("She leaps.")
    press(page, "Send order")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    come_back_to(page)
    expect(page.locator(".post.order")).to_have_count(1)
    box_of(page).fill("She leaps far.")
    press(page, "Send order")
    expect(page.get_by_text("what you sent before has arrived")).to_be_focused()
    assert Order.objects.count() == 1
    page.errors.clear()


def test_a_standing_order_waits_for_its_writer(visit, cast):
    page = visit(cast.player1, "/away/")
    page.wait_for_selector(".composer[data-awake]", state="attached")
    page.get_by_label("Last day away").fill("2099-05-03")
    page.get_by_label("Standing order for Isolde").fill("Guard the stair.")
    expect(page.locator(".composer-saved")).to_have_text("Draft saved")
    page.goto("/drafts/")
    page.get_by_role("link", name="Standing orders for an absence").click()
    expect(page.get_by_label("Standing order for Isolde")).to_have_value("Guard the stair.")
    expect(page.get_by_label("Last day away")).to_have_value("2099-05-03")
    assert_accessible(page)


def test_offline_an_edit_stays_on_its_page_and_the_tools_return_with_the_network(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = box_of(page)
    page.context.set_offline(True)
    box.click()
    expect(page.locator(".composer-tools")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.get_by_role("button", name="Private passage")).to_be_visible()

    post = cast.order(cast.isolde).post
    page.goto(f"/posts/{post.public_id}/edit/")
    box_of(page).fill("She waits.")
    page.context.set_offline(True)
    press(page, "Save")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    page.context.set_offline(False)
    press(page, "Save")
    expect(page.locator(".post.order .prose")).to_have_text("She waits.")
    assert not Draft.objects.exclude(text="")
    page.errors.clear()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_refused_publish_is_in_sight_on_a_phone_and_its_address_leads_back(visit, cast, scripts):
    cast.order(cast.isolde)
    page = visit(cast.creator, desk_path(cast), size=PHONE, java_script_enabled=scripts)
    page.locator("[name=body]").fill("[private]Unclosed")
    press(page, "Publish")
    refusal = page.locator("#result :is(.errorlist, .error)[tabindex]")
    expect(refusal).to_be_focused()
    expect(refusal).to_be_in_viewport(ratio=1)
    page.goto(page.url)
    expect(page.locator("[name=body]")).to_have_value("[private]Unclosed")


def test_a_krendel_panel_outlasts_the_next_round_and_another_order(visit, cast, script_dice):
    table = krendel_table(cast)
    order, other = table.order(), table.order("He waits.", table.friend)
    page = visit(cast.creator, table.desk_path(order))
    page.get_by_label("Against").select_option(label="Wight")
    settled(page)
    page.get_by_label("Melee 3").check()
    page.get_by_label("Question").fill("Does it fall?")
    page.locator("#round-next").click()
    expect(page.get_by_role("heading", name="Round 1")).to_be_visible()
    expect(page.locator("#roll-odds")).to_contain_text("70% to hit · 49%")
    page.locator(f"#queued-{other.post.public_id}").click()
    comes_up(page, "Finn")
    expect(page.get_by_label("Question")).to_have_value("")
    page.locator(f"#queued-{order.post.public_id}").click()
    expect(page.locator("#roll-odds")).to_contain_text("70% to hit · 49%")
    settled(page)
    expect(page.locator("#roll-form > .warning")).to_have_count(0)
    script_dice(8, 2)
    page.locator("#roll-button").click()
    expect(page.locator(".just-rolled")).to_be_visible()
    assert Act.objects.filter(question="Does it fall?").exists()
    page.goto(table.desk_path(order))
    expect(page.get_by_label("Question")).to_have_value("")


def test_a_viviiix_panel_comes_back_with_another_characters_choices(visit, cast):
    table = viviiix_table(cast)
    page = visit(cast.creator, table.desk_path(table.order()))
    page.locator("[name=opponent]").select_option(label="Wight")
    page.locator("[name=opponent_bonus]").fill("2")
    page.get_by_label("Question").fill("Who wins?")
    settled(page)
    page.reload()
    expect(page.locator("[name=opponent_bonus]")).to_have_value("2")
    expect(page.get_by_label("Question")).to_have_value("Who wins?")
    expect(page.locator("#roll-form > .warning")).to_have_count(0)


def test_the_mark_and_the_question_follow_to_a_contest_and_an_answer_stays_private(visit, cast):
    cast.order(cast.isolde, "She leaps. ((How far?))")
    page = visit(cast.creator, desk_path(cast))
    mark(page, "Writing", "+2")
    page.locator("#question").fill("Far?")
    page.get_by_label("Your answer").fill("Too far.")
    page.get_by_label("In private").check()
    page.locator("#mode-contest").click()
    page.locator("#resolution").get_by_role("button", name="Bram").click()
    expect(page.locator("[name=a-writing][value='2']")).to_be_checked()
    expect(page.locator("#question")).to_have_value("Far?")
    expect(page.get_by_label("Your answer")).to_have_value("Too far.")
    expect(page.get_by_label("In private")).to_be_checked()


def drafts_saved(page, count):
    for _ in range(200):
        if Draft.objects.filter(fields__isnull=False).count() == count:
            return
        page.wait_for_timeout(50)
    raise AssertionError(list(Draft.objects.values("key", "fields")))


def test_a_panel_and_a_note_reach_another_device_and_say_what_has_changed(visit, cast, script_dice):
    order = cast.order(cast.isolde)
    page = visit(cast.creator, desk_path(cast))
    mark(page, "Writing", "+2")
    page.locator("#panel label", has_text="Jumping").click()
    page.locator("#return").click()
    page.get_by_label("A note for the Player alone").fill("Which gap?")
    drafts_saved(page, 2)
    page.close()
    phone = visit(cast.creator, "/drafts/", size=PHONE)
    phone.get_by_role("link", name="A note to return an order").click()
    expect(phone.get_by_label("A note for the Player alone")).to_have_value("Which gap?")
    expect(phone.locator("[name=writing][value='2']")).to_be_checked()
    expect(phone.locator("#panel > .warning")).to_have_count(0)
    cast.isolde.skills.filter(name="Jumping").update(rank=1)
    phone.reload()
    expect(phone.locator("#panel > .warning")).to_contain_text("has changed since you filled")
    script_dice(4, 5)
    phone.locator("#roll").click()
    expect(phone.locator(".just-rolled")).to_be_visible()
    assert Act.objects.get().details["writing"] == 2
    drafts_saved(phone, 1)
    cast.result(orders=[order])
    assert not Draft.objects.without_text().exists()
    phone.goto("/drafts/")
    expect(phone.locator("main")).to_contain_text("Which gap?")


def test_a_panel_filled_in_offline_or_closed_in_haste_comes_back(visit, cast):
    cast.order(cast.isolde)
    page = visit(cast.creator, desk_path(cast))
    settled(page)
    page.context.set_offline(True)
    page.locator("#question").fill("Does she reach it?")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(desk_path(cast))
    expect(page.locator("#question")).to_have_value("Does she reach it?")
    page.errors.clear()
