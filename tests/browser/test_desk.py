"""An evening at the desk, in a real browser, with every click and key counted."""

import pytest
from playwright.sync_api import expect

from acts.desk.models import Act, SceneNotes
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, home_list
from acts.scenes.models import Order
from acts.scenes.writes import edit_post
from characters.sheets.writes import create_character, set_skill
from kh_site.lands.writes import admit_player
from tests.support.cast import make_user, trait
from tests.support.chromium import PHONE, assert_accessible
from tests.support.desk import desk_path, roll

JUMP = "Isolde takes a running jump at the 16-foot gap, in the light rain."

#: Counts in the page what a person really did: each press of the mouse, and each key but typing.
COUNTER = """() => {
  const count = () => { sessionStorage.presses = Number(sessionStorage.presses ?? 0) + 1; };
  addEventListener("pointerdown", count, true);
  addEventListener("keydown", (event) => {
    const isBox = event.target.matches("textarea, input:not([type=checkbox], [type=radio])");
    const isTyping = isBox && event.key.length === 1 && !event.ctrlKey;
    if (!isTyping && !["Shift", "Control"].includes(event.key)) count();
  }, true);
}"""


@pytest.fixture
def listed(cast):
    jump = Ruling("Running jump", -1, per=2, unit="feet", beyond=12)
    for ruling in (jump, Ruling("Light rain", -1)):
        add_entry(actor=cast.creator, into=home_list(cast.land), ruling=ruling)


def open_desk(visit, cast, **options):
    page = visit(cast.creator, desk_path(cast), **options)
    page.evaluate(COUNTER)
    return page


def presses(page):
    return int(page.evaluate("sessionStorage.presses"))


def settled(page):
    page.wait_for_function("() => !document.querySelector('.htmx-request')")


def comes_up(page, name):
    expect(page.locator("#resolution h2")).to_have_text(name)
    settled(page)


def tick(area, name):
    area.get_by_role("checkbox", name=name).click()


def mark(area, modifier, value):
    scale = area.get_by_role("radiogroup", name=modifier, exact=True)
    scale.get_by_role("radio", name=value, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def newcomer(cast, name, skill, rank):
    player = make_user(name.lower())
    admit_player(actor=cast.creator, land=cast.land, user=player)
    character = create_character(actor=cast.creator, land=cast.land, name=name, player=player)
    set_skill(actor=cast.creator, character=character, name=skill, rank=rank, trait=trait("Body"))
    return character


def test_evening(visit, cast, listed, script_dice, record_property):
    rafe, maren = newcomer(cast, "Rafe", "Rapier", 5), newcomer(cast, "Maren", "Singing", 5)
    odo = newcomer(cast, "Odo", "Millwork", 2)
    roll(cast, (5, 5), maren, skills=["Singing"], creativity=2, creation="The Eel Song")
    cast.result("The town hums it for a week.")
    jump = cast.order(cast.isolde, JUMP)
    cast.order(rafe, "Rafe lunges at Bram.")
    cast.order(cast.bram, "Bram turns the blade, and stabs.")
    cast.order(maren, "Maren strikes up the Eel Song once more.")
    cast.order(odo, "Odo sits on a bollard. ((Is the tide coming in?))")
    script_dice(5, 6, 7, 8, 6, 6, 3, 4)
    page = open_desk(visit, cast)
    loads = []
    page.on("load", lambda _: loads.append(page.url))

    tick(page, "Jumping")
    mark(page, "Writing", "+1")
    tick(page, "Running jump")
    tick(page, "Light rain")
    expect(page.locator("#odds")).to_contain_text("2d10 +2")
    press(page, "Roll")
    comes_up(page, "Rafe")
    expect(page.locator(".advice")).to_contain_text("thanks to Jumping +4")
    edit_post(actor=cast.player1, post=jump.post, body=JUMP.replace("running", "barefoot"))

    page.get_by_role("link", name="Contest").click()
    press(page, "Bram")
    for name, attack, defence in [("Rafe", "Rapier", "Rapier"), ("Bram", "Dagger", "Parry")]:
        tick(page.get_by_role("group", name=f"{name}: Attack"), attack)
        tick(page.get_by_role("group", name=f"{name}: Defence"), defence)
        mark(page.get_by_role("region", name=name, exact=True), "Writing", "−1")
    expect(page.locator("#odds")).to_contain_text("+5 against −6")
    expect(page.locator("#odds")).to_contain_text("+3 against −5")
    press(page, "Roll")
    comes_up(page, "Maren")
    expect(page.locator(".just-rolled .act")).to_have_count(2)

    tick(page, "Singing")
    mark(page, "Writing", "+2")
    mark(page, "Creativity", "+2")
    expect(page.locator("#panel")).to_contain_text("A repeat: The Eel Song earned +2")
    mark(page, "Creativity", "0")
    press(page, "Roll")
    comes_up(page, "Odo")

    page.get_by_label("Your answer").click()
    page.keyboard.type("It is, and fast.")
    press(page, "Answer")
    expect(page.locator(".asks")).to_contain_text("The order is still open")
    press(page, "No Act")

    comes_up(page, "Isolde")
    expect(page.locator(".change ins")).to_have_text("barefoot")
    press(page, "The roll stands")
    comes_up(page, "Every order here is handled")

    page.locator("[name=body]").click()
    page.keyboard.type("Isolde lands. Steel rings, and Maren sings.")
    assert loads == []
    press(page, "Publish")
    expect(page.locator("main")).to_contain_text("Your desk is clear")

    record_property("clicks_and_keys", presses(page))
    assert 0 < presses(page) <= 40
    assert [order.status for order in Order.objects.all()] == ["answered"] * 5
    assert len({order.result for order in Order.objects.all()}) == 1
    totals = [act.summary.split(",")[0] for act in Act.objects.exclude(order=None)]
    assert totals == ["13", "13", "9", "14"]
    assert jump.acts.get().order_text == JUMP
    reader = visit(cast.player1, cast.scene.get_absolute_url())
    expect(reader.locator("main")).to_contain_text("Isolde lands. Steel rings")


@pytest.mark.parametrize("options", [{}, {"size": PHONE}], ids=["desktop", "phone"])
def test_a_routine_act_takes_four_clicks(visit, cast, listed, script_dice, options):
    cast.order(cast.isolde, JUMP)
    script_dice(5, 6)
    page = open_desk(visit, cast, **options)
    tick(page, "Jumping")
    mark(page, "Writing", "+1")
    tick(page, "Running jump")
    press(page, "Roll")
    comes_up(page, "Every order here is handled")
    assert presses(page) == 4
    assert "Jumping +4; Writing +1; Running jump, 16 feet −2" in Act.objects.get().summary
    expect(page.locator(".just-rolled")).to_be_in_viewport()
    assert_accessible(page)


def test_a_turn_needs_no_mouse_and_focus_is_never_dropped(visit, cast, listed, script_dice):
    cast.order(cast.isolde, "She crosses in the light rain.")
    cast.order(cast.bram, "He waits.")
    script_dice(5, 6)
    page = open_desk(visit, cast)
    keys = page.keyboard

    keys.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    keys.press("Escape")
    keys.press("p")
    expect(page.locator("#drawer")).to_contain_text("The gate is shut.")
    settled(page)
    keys.press("p")
    expect(page.locator("#open-previous")).to_be_focused()

    keys.press("m")
    expect(page.locator("#scene-notes")).to_be_focused()
    settled(page)
    keys.type("The abbot lies.")
    keys.press("Escape")
    expect(page.locator("#drawer")).to_be_hidden()
    assert SceneNotes.objects.get().text == "The abbot lies."

    keys.type("1w-2d1qFar?")
    keys.press("Enter")
    settled(page)
    expect(page.locator("#question")).to_be_focused()
    assert not Act.objects.exists()
    keys.press("Escape")
    keys.press("r")
    comes_up(page, "Bram")
    expect(page.locator(".just-rolled")).to_be_focused()
    assert "Jumping +4; Writing −2; Light rain −1" in Act.objects.get(question="Far?").summary

    keys.press("b")
    expect(page.locator("#return-note")).to_be_focused()
    keys.press("Escape")
    keys.press("n")
    comes_up(page, "Every order here is handled")
    expect(page.locator("#resolution h2")).to_be_focused()
    keys.type("eThey cross.")
    keys.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("Your desk is clear")


def test_nothing_typed_or_ticked_is_lost_as_the_creator_moves_about(visit, cast, script_dice):
    cast.order(cast.isolde, "She leaps. ((How far?))")
    cast.order(cast.bram, "He waits.")
    page = open_desk(visit, cast)
    page.locator("[name=body]").fill("Half a result")
    page.get_by_label("Your answer").fill("Half an answer")
    page.locator(".queued-orders a").last.click()
    comes_up(page, "Bram")
    page.locator(".queued-orders a").first.click()
    comes_up(page, "Isolde")
    expect(page.get_by_label("Your answer")).to_have_value("Half an answer")

    tick(page, "Jumping")
    page.get_by_role("link", name="Conditions and possessions").click()
    page.get_by_label("New condition").fill("Wounded")
    settled(page)
    page.locator("#drawer").get_by_label("Difficulty").fill("-2")
    press(page, "Note it")
    expect(page.locator(".ailment")).to_have_count(1)
    page.keyboard.press("Escape")
    tick(page, "Wounded")
    expect(page.locator("#odds")).to_contain_text("2d10 +2")

    script_dice(5, 6)
    box = page.locator("#roll").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.mouse.down(), page.mouse.up()
    comes_up(page, "Bram")
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    settled(page)
    assert Act.objects.count() == 1

    cast.order(cast.isolde, "She looks back.")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".queued-orders a")).to_have_count(3)
    expect(page.locator("[name=body]")).to_have_value("Half a result")


def test_a_panel_not_yet_rolled_is_kept_and_a_rolled_one_is_not(visit, cast, listed, script_dice):
    cast.order(cast.isolde, JUMP)
    cast.order(cast.bram, "He waits.")
    add_entry(actor=cast.creator, into=home_list(cast.land), ruling=Ruling("Tar", -3))
    page = open_desk(visit, cast)

    def look_away_and_back():
        for key, name in [("j", "Bram"), ("k", "Isolde")]:
            page.locator("#resolution h2").focus()
            page.keyboard.press(key)
            comes_up(page, name)
            expect(page.locator("#odds")).to_contain_text("1d10 +0" if key == "j" else "2d10")

    tick(page, "Jumping")
    mark(page, "Writing", "+1")
    tick(page, "Light rain")
    page.locator("#question").fill("Far?")
    look_away_and_back()
    expect(page.locator("#odds")).to_contain_text("2d10 +4")

    page.get_by_label("Find a difficulty entry").fill("tar")
    page.keyboard.press("Enter")
    expect(page.locator("#odds")).to_contain_text("2d10 +1")
    look_away_and_back()
    page.reload()
    expect(page.get_by_role("checkbox", name="Tar")).to_be_checked()
    settled(page)
    script_dice(5, 6)
    press(page, "Roll")
    comes_up(page, "Bram")
    assert Act.objects.get(question="Far?").summary.startswith("12, ")

    page.keyboard.press("k")
    comes_up(page, "Isolde")
    expect(page.locator("#odds")).to_contain_text("1d10 +1")


def test_the_question_and_the_writing_mark_follow_to_a_contest_and_a_party(visit, cast):
    cast.order(cast.isolde)
    page = open_desk(visit, cast)
    page.fill("#question", "Who is first?")
    page.check("[name=writing][value='2']")
    page.click("#mode-contest")
    page.get_by_role("button", name="Bram", exact=True).click()
    expect(page.locator("[name=a-writing][value='2']")).to_be_checked()
    expect(page.locator("#question")).to_have_value("Who is first?")
    settled(page)
    page.click("#mode-party")
    expect(page.locator(f"[name='{cast.isolde.public_id}-writing'][value='2']")).to_be_checked()
    expect(page.locator("#question")).to_have_value("Who is first?")


def test_the_poll_brings_another_result_and_the_text_and_ticks_stay(visit, cast):
    act = roll(cast, (4,))
    page = open_desk(visit, cast)
    page.fill("#id_body", "She falls.")
    page.uncheck("[name=tells]")
    settled(page)
    cast.result("She lands.")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".other-result")).to_have_text("She lands.")
    assert_accessible(page)
    page.check("#as-well")
    page.click("#publish")
    expect(page.locator(".messages")).to_contain_text("Published")
    act.refresh_from_db()
    assert (act.is_ticked, act.told_in) == (False, None)
