"""A fight in a real browser, with every click and key counted."""

import re

from playwright.sync_api import expect

from acts.desk.models import Act
from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.fights.models import fight_url
from acts.scenes.writes import move_in, move_out
from tests.browser.test_desk import mark, open_desk, press, presses, settled
from tests.support.chromium import PHONE, assert_accessible
from tests.support.fights import fight_with, veteran

ORDERS = {
    "Joselle": "She ducks under the first halberd, close enough to smell the oil on its haft, and "
    "brings her dagger up where the mail ends. “Should have stayed in the gatehouse,” she says.",
    "Teodeus": "He takes the two on the left, shield high, and lets the longsword do the arguing.",
    "Goarga": "Goarga roars, and swings her axe at the nearest of them. ((Is the gate barred?))",
    "Pell": "Pell scrambles up the hay wain and looses an arrow over everyone’s heads.",
}


def party_of_four(cast):
    party = [
        veteran(cast, "Joselle", Dagger=5, Dodging=4),
        veteran(cast, "Teodeus", Longsword=6, Shield=7),
        veteran(cast, "Goarga", Axe=4, Wrestling=5),
        veteran(cast, "Pell", Archery=5, Parry=2),
    ]
    for one in (cast.isolde, cast.bram):
        move_out(actor=cast.creator, scene=cast.scene, character=one)
    for one in party:
        move_in(actor=cast.creator, scene=cast.scene, character=one)
        cast.order(one, ORDERS[one.name])
    return party


def row(page, name):
    return page.get_by_role("group", name=name, exact=True)


def shows(page, heading):
    expect(page.locator("#resolution h2").first).to_have_text(heading)
    settled(page)


def rolled(number):
    acts = Act.objects.filter(question=f"Round {number}.")
    return {a.character.name: (a.details["foe"], a.skill, a.details["writing"]) for a in acts}


def test_melee(visit, cast, script_dice, record_property):
    party = party_of_four(cast)
    assert {one.skills.count() for one in party} == {12}
    script_dice(9, 8, *[5, 4] * 18)
    page = open_desk(visit, cast)

    page.get_by_role("link", name="Begin a fight").click()
    shows(page, "A fight")
    page.keyboard.type("6 × Guard, Halberd 3")
    press(page, "Begin the fight")
    shows(page, "Round 1")
    for name, value in zip(ORDERS, ["+2", "+1", "−1", "+1"], strict=True):
        expect(row(page, name)).to_contain_text(ORDERS[name][:40])
        mark(row(page, name), "Writing", value)
    expect(row(page, "Pell").locator(".fighter-sum")).to_contain_text("2d10 +3")
    press(page, "Roll round 1")
    shows(page, "What happened in round 1")
    first = presses(page)
    assert rolled(1) == {
        "Joselle": ("Guard 1", "Dagger", 2),
        "Teodeus": ("Guard 2", "Longsword", 1),
        "Goarga": ("Guard 3", "Axe", -1),
        "Pell": ("Guard 4", "Archery", 1),
        **{f"Guard {n + 1}": ([*ORDERS][n % 4], "Halberd", 0) for n in range(6)},
    }
    expect(page.locator(".attacks tbody tr").first).to_contain_text("21 absolute success")

    # The fallen guard is counted with the second round. The result is not.
    press(page, "Guard 1 goes down")
    expect(page.get_by_role("button", name="Guard 1 gets up")).to_be_visible()
    felled = presses(page)
    page.get_by_role("link", name="Write the result").click()
    expect(page.locator("#happened")).to_be_visible()
    page.keyboard.type("The first guard sits down in the straw, and stays there.")
    with page.expect_navigation():
        press(page, "Publish")
    for one in party:
        cast.order(one, f"{one.name} presses on.")

    page = open_desk(visit, cast)
    page.get_by_role("link", name="Fight, round 2").click()
    shows(page, "Round 2")
    for name in ORDERS:
        mark(row(page, name), "Writing", "+1")
    press(page, "Roll round 2")
    shows(page, "What happened in round 2")
    second = felled - first + presses(page)
    assert len(rolled(2)) == 9
    assert rolled(2)["Joselle"] == ("Guard 5", "Dagger", 1)
    record_property("clicks", (first, second))
    print(f"The first round took {first} clicks and keys, and the second {second}.")
    assert first <= 25
    assert second <= 10


def test_a_round_by_keys_keeps_its_marks_through_a_reload_and_fits_a_phone(
    visit, cast, script_dice
):
    party_of_four(cast)
    fight_with(cast, "2 × Guard, Halberd 3")
    script_dice(*[5] * 12)
    page = open_desk(visit, cast)
    page.keyboard.press("Shift+F")
    shows(page, "Round 1")
    with page.expect_response(lambda response: "drafts" in response.url):
        page.keyboard.type("w2w-1s1ww3")
    page.reload()
    expect(row(page, "Goarga").locator(".fighter-sum")).to_contain_text("2d10 +4")
    assert_accessible(page)

    phone = visit(cast.creator, fight_url(cast.scene), size=PHONE)
    assert_accessible(phone)
    page.keyboard.press("r")
    shows(page, "What happened in round 1")
    assert [rolled(1)[name][2] for name in ORDERS] == [2, -1, 3, 0]
    assert "Strategy +1" in Act.objects.get(character__name="Teodeus").summary
    assert_accessible(page)
    press(phone, "Roll round 1")
    expect(phone.locator("#fight")).to_contain_text("Round 1 was rolled from another tab")
    assert_accessible(phone)


def test_a_modifier_that_is_off_for_all_is_not_shown_ticked_for_one(visit, cast):
    party_of_four(cast)
    for label in ("Rain", "Dusk"):
        set_scene_modifier(actor=cast.creator, scene=cast.scene, label=label, value=-1)
    fight_with(cast, "2 × Guard, Halberd 3")
    page = visit(cast.creator, fight_url(cast.scene))
    for_all = page.get_by_role("group", name="The scene’s modifiers", exact=True)
    own = page.get_by_role("group", name="The scene’s modifiers for Pell").get_by_role("checkbox")

    for_all.get_by_label("Rain").uncheck()
    page.get_by_label("More for Pell").click()
    expect(own).to_have_count(1)
    expect(own).to_have_accessible_name(re.compile("Dusk"))
    for_all.get_by_label("Rain").press("Space")
    page.keyboard.press("Escape")
    page.get_by_label("More for Pell").click()
    expect(own).to_have_count(2)
    expect(own.first).to_be_checked()
