"""A turn in each of the other games, from the order to the published result."""

from playwright.sync_api import expect

from tests.support.chromium import PHONE, assert_accessible
from tests.support.other_games import krendel_table, viviiix_table


def press(page, label):
    page.get_by_role("button", name=label).click()


def send_order(page, words):
    page.locator("textarea[name=body]").fill(words)
    press(page, "Send order")
    expect(page.locator(".prose", has_text=words)).to_be_visible()


def poll(page):
    """Have the page ask now, as it does every few seconds."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def publish(desk, player, words):
    desk.reload()
    desk.locator("#result textarea[name=body]").fill(words)
    with desk.expect_response(lambda response: "publish" in response.url):
        press(desk, "Publish")
    player.reload()
    expect(player.locator(".prose", has_text=words)).to_be_visible()


def test_a_turn_of_krendel(cast, visit, script_dice):
    table = krendel_table(cast)
    table.give(table.hero, karma=2)
    player = visit(cast.player1, table.scene.get_absolute_url(), size=PHONE)
    send_order(player, "Hild swings her axe at the wight.")

    desk = visit(cast.creator, f"/desk/scenes/{table.scene.public_id}/")
    desk.get_by_label("Against").select_option(label="Wight")
    desk.get_by_label("Melee 3").check()
    expect(desk.locator("#roll-odds")).to_contain_text("70% to hit · 49% to get past a counter")
    script_dice(8, 2)
    desk.locator("#roll-button").click()
    expect(desk.locator("#resolution")).to_contain_text("Hild has to answer a miss")

    player.locator("textarea[name=body]").fill("Half a thought")
    poll(player)
    press(player, "Turn the miss")
    press(player, "Keep the 8")
    left = player.locator("[data-divide] output")
    expect(left).to_have_text("All 6 spent")
    press(player, "A bonus action: one more")
    expect(player.get_by_role("textbox", name="Extra damage")).to_have_value("2")
    press(player, "Karma: one more")
    expect(left).to_contain_text("1 left")
    press(player, "Extra damage: one more")
    assert_accessible(player)
    press(player, "Spend them")
    expect(player.locator("#dice")).to_contain_text("Wight takes 5 damage")
    expect(player.locator("#krendel-vitals")).to_contain_text("Karma 0")
    expect(player.locator("textarea[name=body]")).to_have_value("Half a thought")

    publish(desk, player, "The wight comes apart at the shoulder.")
    assert (table.sheet(table.first).health, table.scene.orders.get().status) == (7, "answered")


def test_the_cost_being_typed_outlasts_a_new_die_and_a_new_post(cast, visit):
    table = krendel_table(cast)
    table.attack(table.hero, table.first, 9)
    table.in_scene(cast.player1).submit("Ask for an alternate result")
    creator = visit(cast.creator, table.scene.get_absolute_url())
    creator.get_by_label("The cost").fill("The haft splits")
    table.attack(table.second, table.friend, 2)
    poll(creator)
    expect(creator.locator("#dice")).to_contain_text("Finn has to choose a defence")
    table.order("Finn ducks.", table.friend)
    poll(creator)
    expect(creator.locator(".prose", has_text="Finn ducks.")).to_be_visible()
    expect(creator.get_by_label("The cost")).to_have_value("The haft splits")


def test_a_change_made_while_the_odds_are_on_their_way_is_counted(cast, visit):
    table = viviiix_table(cast)
    send_order(visit(cast.player1, table.scene.get_absolute_url()), "Hild lunges at the wight.")
    desk = visit(cast.creator, f"/desk/scenes/{table.scene.public_id}/")
    desk.get_by_label("Against").select_option(label="Wight")
    desk.get_by_label("Swordplay 3").wait_for()
    expect(desk.locator(".htmx-request")).to_have_count(0)
    # In one go, so that no answer can come between them.
    boxes = [desk.get_by_label(f"Swordplay {rank}").element_handle() for rank in (4, 3)]
    desk.evaluate("boxes => boxes.forEach(box => box.click())", boxes)
    expect(desk.locator("#roll-odds")).to_contain_text("58% (7 in 12)")


def test_the_odds_follow_a_number_as_it_is_typed(cast, visit):
    table = viviiix_table(cast)
    table.order()
    desk = visit(cast.creator, f"/desk/scenes/{table.scene.public_id}/")
    desk.get_by_label("Swordplay 4").check()
    desk.locator("[name=threshold]").press_sequentially("11")
    expect(desk.locator("#roll-odds")).to_contain_text("%")
    expect(desk.locator("[name=threshold]")).to_be_focused()


def test_a_turn_of_vi_viii_x(cast, visit, script_dice):
    table = viviiix_table(cast)
    player = visit(cast.player1, table.scene.get_absolute_url(), size=PHONE)
    send_order(player, "Hild lunges at the wight.")

    desk = visit(cast.creator, f"/desk/scenes/{table.scene.public_id}/")
    desk.get_by_label("Swordplay 4").check()
    desk.get_by_label("Against").select_option(label="Wight")
    desk.get_by_label("Swordplay 3").check()
    expect(desk.locator("#roll-odds")).to_contain_text("58% (7 in 12)")
    script_dice(4, 2)
    desk.locator("#roll-button").click()
    expect(desk.locator("#resolution")).to_contain_text("Toss for Hild")

    poll(player)
    press(player, "Toss the d6")
    expect(player.locator("#dice")).to_contain_text("A roll modifier of +2")
    assert_accessible(player)

    publish(desk, player, "Her point finds the gap.")
    assert table.scene.acts.get().summary == "Swordplay: 13 against Wight’s 10, success."
    assert table.scene.orders.get().status == "answered"


def test_countering_one_attack_shows_the_price_of_countering_the_other(cast, visit, script_dice):
    table = krendel_table(cast)
    first, second = (table.attack(foe, table.hero, 2) for foe in (table.first, table.second))
    player = visit(cast.player1, table.scene.get_absolute_url(), size=PHONE)
    script_dice(9)
    card = player.locator(f"#test-{first.act.public_id}")
    card.get_by_role("button", name="Counter with Melee").click()
    expect(player.locator(f"#test-{second.act.public_id}")).to_contain_text("costs your action")
    expect(card).to_be_visible()


def test_the_skill_that_was_chosen_last_is_the_one_in_the_panel(cast, visit):
    table = krendel_table(cast)
    desk = visit(cast.creator, table.desk_path(table.order()))
    typed, chip = desk.get_by_label("Another skill"), desk.get_by_label("Melee 3")
    typed.fill("Stealth")
    chip.check()
    expect(typed).to_have_value("")
    expect(desk.locator("#roll-odds")).to_contain_text("4 + Melee 3")
    typed.fill("Stealth")
    typed.blur()
    expect(chip).not_to_be_checked()
    expect(desk.locator("#roll-odds")).to_contain_text("4 + Stealth 0")
