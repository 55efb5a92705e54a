"""A Land's tabs, menu and portraits, as a browser lays them out."""

from playwright.sync_api import expect

from tests.support.cast import make_cast
from tests.support.chromium import DESKTOP, PHONE, assert_accessible
from tests.support.portraits import give_portrait


def test_a_phone_shows_every_tab_and_opens_the_menu_without_scripts(visit):
    page = visit(make_cast().creator, "/lands/saltmere/", PHONE, java_script_enabled=False)
    page.locator(".land-bar summary").click()
    for link in page.locator(".land-bar a").all():
        box = link.bounding_box()
        assert 0 <= box["x"] <= PHONE["width"] - box["width"]
    page.get_by_role("link", name="Pace of play").click()
    expect(page.locator("h1")).to_have_text("Pace of play")


def test_a_portrait_is_on_the_screen_and_clear_of_the_words_at_any_width(visit):
    cast = make_cast()
    give_portrait(cast.creator, cast.isolde)
    cast.order(cast.isolde, "She climbs.")
    page = visit(cast.creator, cast.scene.get_absolute_url())
    for width, side in [(DESKTOP["width"], 80), (960, 80), (959, 44), (PHONE["width"], 44)]:
        page.set_viewport_size({"width": width, "height": 800})
        face, words = (page.locator(f".order {one}").bounding_box() for one in (".face", ".prose"))
        assert face["x"] >= 0
        assert face["width"] == side
        assert face["x"] + side <= words["x"] or face["y"] + side <= words["y"]
    page.locator(".land-bar summary").click()
    assert_accessible(page)
