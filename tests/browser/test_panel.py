"""A long order and twelve Skills, at a small desk and on a phone."""

import pytest
from playwright.sync_api import expect

from characters.sheets.writes import set_skill
from tests.support.cast import trait
from tests.support.chromium import DESKTOP, PHONE, assert_accessible
from tests.support.desk import desk_path

IS_UNCOVERED = """() => {
    const focused = document.activeElement;
    const { x, y, width, height } = focused.getBoundingClientRect();
    return focused.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_order_stays_in_sight_while_a_contest_is_worked_by_keyboard(visit, cast, size):
    for character in (cast.isolde, cast.bram):
        for name in (f"Craft {letter}" for letter in "ABCDEFGHIJ"):
            set_skill(
                actor=cast.creator, character=character, name=name, rank=1, trait=trait("Body")
            )
    cast.order(cast.isolde, "She leaps at him. " + "The stones are slick underfoot. " * 60)
    page = visit(cast.creator, desk_path(cast, mode="contest", foe=cast.bram.public_id), size)

    page.keyboard.press("0")
    page.keyboard.press("5")
    expect(page.locator("[name=a-skills]:checked")).to_have_count(1)
    expect(page.locator(".more-skills[open] :checked")).to_have_count(1)
    page.get_by_text("Creativity and other difficulty").last.click()
    page.locator("[name=b-difficulty-label-0]").fill("Hail")
    page.locator("[name=b-difficulty-value-0]").fill("-2")
    page.get_by_role("button", name="Whole scene").press("Enter")
    expect(page.locator(".scene-ticks :checked")).to_have_count(2)
    expect(page.locator(".scene-ticks input").last).to_be_focused()
    expect(page.get_by_role("group", name="The order", exact=True)).to_be_in_viewport(ratio=1)
    assert_accessible(page)

    while not page.evaluate("document.activeElement.id === 'question'"):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(IS_UNCOVERED), page.evaluate("document.activeElement.outerHTML")

    page.get_by_role("button", name="Lift Hail").click()
    expect(page.locator(".scene-ticks")).to_have_count(0)
    expect(page.locator(".more-skills[open] :checked")).to_have_count(1)
