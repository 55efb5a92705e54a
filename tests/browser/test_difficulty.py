"""A ruling made in play, shared, followed and overridden."""

import pytest
from playwright.sync_api import expect

from acts.desk.models import Act
from acts.difficulty.models import Entry
from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from kh_site.lands.writes import admit_player
from tests.support.chromium import assert_accessible, let_through
from tests.support.difficulty import JUMP, RAIN, add


@pytest.fixture
def pass_(cast):
    """A scene in the other Land, with an order waiting."""
    actor, land = cast.creator2, cast.other_land
    admit_player(actor=actor, land=land, user=cast.player2)
    wenna = create_character(actor=actor, land=land, name="Wenna", player=cast.player2)
    scene = open_scene(actor=actor, land=land, title="The Pass", body="Ice.", cast=[wenna])
    cast.order(wenna, "Wenna sprints and leaps the crevasse, all 16 feet of it.", scene)
    return scene


def desk(scene):
    return f"/desk/scenes/{scene.public_id}/"


def roll(page, script_dice):
    script_dice(5)
    with page.expect_response(lambda response: "rolled=" in response.url):
        page.get_by_role("button", name="Roll").first.click()


def edit(page, button, situation, modifier):
    page.get_by_role("link", name=f"{button} {situation}").click()
    page.get_by_label("Modifier").fill(modifier)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".editing")).to_have_count(0)


def test_a_ruling_from_play_is_shared_followed_and_overridden(visit, cast, pass_, script_dice):
    cast.order(cast.isolde, "Isolde runs at the 14-foot gap.")
    first = visit(cast.creator, desk(cast.scene))
    ruling = first.get_by_role("group", name="New ruling 1")
    ruling.get_by_label("Situation").fill("Running jump")
    ruling.get_by_label("Value").fill("-1")
    ruling.get_by_text("It scales").click()
    for label, typed in {
        "for every": "2",
        "unit": "feet",
        "beyond": "12",
        "this time": "14",
    }.items():
        ruling.get_by_label(label).fill(typed)
    ruling.get_by_label("this time").press("Tab")
    expect(ruling).to_contain_text("That comes to −1.")
    roll(first, script_dice)
    first.goto("/lands/saltmere/difficulty/")
    first.get_by_role("link", name="Share Rulings from play").click()
    first.get_by_label("All Creators").check()
    first.get_by_label("Running jump").check()
    first.get_by_role("button", name="Save sharing").click()
    expect(first.locator(".entry-row")).to_contain_text("for every 2 feet beyond 12")

    second = visit(cast.creator2, "/library/")
    second.get_by_role("link", name="Rulings from play").click()
    second.get_by_role("button", name="Follow").click()
    expect(second.get_by_text("Highfell now follows")).to_be_visible()
    second.goto(desk(pass_))
    offer = second.get_by_role("group", name="Suggested")
    expect(offer.locator(".chip")).to_have_text("Running jump −2 Saltmere")
    offer.get_by_role("checkbox").check()
    roll(second, script_dice)
    rolled = list(Act.objects.values_list("summary", "details"))
    assert "Running jump, 16 feet" in str(rolled[1])
    assert Entry.objects.get(land=cast.other_land).uses.get().value == -2

    edit(first, "Edit", "Running jump", "-2")
    second.goto("/lands/highfell/difficulty/")
    expect(second.locator(".modifier")).to_have_text("−2")
    edit(second, "Override", "Running jump", "-3")
    edit(first, "Edit", "Running jump", "-4")
    second.reload()
    expect(second.locator(".modifier")).to_have_text("−3")
    expect(second.locator(".entry-row")).to_contain_text("Overrides Saltmere: −4")
    assert list(Act.objects.values_list("summary", "details")) == rolled


def test_entries_are_found_and_picked_by_keyboard_alone(visit, cast, script_dice):
    for ruling in (JUMP, RAIN):
        add(cast.creator, cast.land, ruling)
    cast.order(cast.isolde, "Isolde thinks it over.")
    page = visit(cast.creator, desk(cast.scene))
    page.get_by_label("Find a difficulty entry").focus()
    page.keyboard.type("ligth\n")
    expect(page.locator("[data-chosen]")).to_contain_text("Light rain")
    page.keyboard.type("jmup\n")
    expect(page.get_by_label("Running jump: how many feet")).to_be_focused()
    page.keyboard.type("5 m\n")
    expect(page.locator("[data-chosen]")).to_contain_text("= 16.4 feet")
    assert not Act.objects.exists()
    assert_accessible(page)
    roll(page, script_dice)
    assert sorted(Entry.objects.values_list("uses__value", flat=True)) == [-2, -1]


def test_typing_on_while_a_search_is_slow_takes_the_entry_last_asked_for(visit, cast):
    for ruling in (JUMP, RAIN):
        add(cast.creator, cast.land, ruling)
    cast.order(cast.isolde, "Isolde thinks it over.")
    page, held = visit(cast.creator, desk(cast.scene)), []
    page.route("**/find/?*", lambda route: held.append(route), times=1)
    box = page.get_by_label("Find a difficulty entry")
    with page.expect_request("**/find/?*"):
        box.fill("jump")
    box.fill("rain")
    box.press("Enter")
    page.wait_for_timeout(400)
    let_through(page, held)
    expect(page.locator("[data-chosen] .chip")).to_have_text("Light rain −1")
