from playwright.sync_api import expect

from acts.scenes.models import Scene
from characters.sheets.writes import create_character
from tests.support.chromium import assert_accessible, let_through
from tests.support.desk import desk_path, roll


def test_one_key_gives_a_wide_editor_for_a_result_with_lines_changes_and_a_split(visit, cast):
    for name in ("Reeve Aldous", "Goodwife Sedge"):
        create_character(actor=cast.creator, land=cast.land, name=name)
    roll(cast, (7,), order=cast.order(cast.isolde, "She leaps."))
    cast.order(cast.bram, "He waits.")
    page = visit(cast.creator, desk_path(cast))
    box = page.locator("#result [name=body]")
    page.keyboard.press("e")
    page.keyboard.type("Two voices answer.")
    expect(page.locator("#happened")).to_contain_text("She leaps.")
    for name, words in [("Reeve Aldous", "“Stop.”"), ("Goodwife Sedge", "“Run!”")]:
        page.keyboard.press("Control+End")
        page.get_by_text("Give an NPC a line").click()
        page.get_by_role("button", name=name).click()
        page.keyboard.type(words)

    page.get_by_label("Conditions and possessions of Isolde").click()
    for condition in ("Winded", "Soaked"):
        page.get_by_label("New condition").fill(condition)
        page.get_by_label("New condition").press("Enter")
        expect(page.locator(".with-result")).to_contain_text(condition)
    page.get_by_label("Leave out: Isolde: Winded").click()
    expect(page.locator(".with-result")).not_to_contain_text("Winded")
    page.get_by_label("More ways to publish").click()
    page.get_by_text("Split the party…").click()
    page.locator("#drawer").get_by_label("Bram").check()
    page.get_by_label("The new scene’s title").fill("The Cellar")
    page.get_by_label("Its opening post").fill("Something drips.")
    page.get_by_role("button", name="Open it with the result").click()
    expect(page.locator(".with-result")).to_contain_text("Bram goes to “The Cellar”")
    page.keyboard.press("Escape")

    size = box.bounding_box()
    assert size["width"] >= 640
    assert size["height"] >= 450
    expect(page.locator("#publish")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.keyboard.press("z")
    expect(page.locator("#no-act")).to_be_visible()
    page.locator("#publish").click()
    page.get_by_role("link", name="Read it in").click()
    expect(page.locator(".npc-line")).to_have_text(["Reeve Aldous“Stop.”", "Goodwife Sedge“Run!”"])
    assert [one.name for one in cast.isolde.conditions.all()] == ["Soaked"]
    assert list(Scene.objects.get(title="The Cellar").cast()) == [cast.bram]


def test_a_poll_does_not_swallow_a_press_that_is_on_its_way(visit, cast):
    cast.order(cast.bram, "He waits.")
    page, held = visit(cast.creator, f"{desk_path(cast)}?write=1"), []
    page.route(f"**{desk_path(cast)}", lambda route: held.append(route))
    page.locator("#back-to-orders").click()
    cast.order(cast.isolde, "She leaps.")
    with page.expect_response("**/poll/*"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#desk-poll.htmx-request")).to_have_count(0)
    let_through(page, held)
    expect(page.locator("#no-act")).to_be_visible()
