from playwright.sync_api import expect

from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character, describe_character, write_note
from tests.support.chromium import PHONE, assert_accessible, let_through


def plant(cast):
    by = {"actor": cast.creator, "land": cast.land}
    baron = create_character(**by, name="Baron Aldous")
    describe_character(actor=cast.creator, character=baron, tagline="Owns the gate.", body="")
    body = "He hides coin in [[The Mint]]."
    write_note(actor=cast.creator, character=baron, body=body, for_creators=True)
    open_scene(**by, kind="lore", title="The Mint", body="It flooded long ago.")
    cast.order(cast.isolde, "She follows [[Baron Aldous|the baron]].")
    return baron


def test_a_creator_looks_things_up_and_links_them_by_keyboard_without_leaving_the_draft(
    visit, cast
):
    plant(cast)
    page = visit(cast.creator, f"/desk/scenes/{cast.scene.public_id}/")
    keys, box = page.keyboard, page.locator("#result [name=body]")
    search, title = page.get_by_label("Search the binder"), page.locator("#binder-title")
    held = []
    page.route("**/binder/", lambda route: held.append(route), times=1)
    page.reload()
    # Typed before the binder has arrived, none of these may roll or return the order.
    keys.type("/baron")
    let_through(page, held)
    expect(search).to_have_value("baron")
    expect(page.locator("[data-item] mark").first).to_have_text("Baron")
    keys.press("Escape")
    box.fill("He walks to .")
    keys.press("ArrowLeft")
    keys.press("Control+/")
    expect(search).to_be_focused()
    keys.type("coi")
    keys.press("Enter")
    expect(title).to_have_text("Baron Aldous")
    assert_accessible(page)
    keys.press("ArrowLeft")
    expect(page.locator("[data-item]")).to_be_focused()
    assert_accessible(page)
    keys.press("Enter")
    page.locator(".binder-whole").get_by_role("link", name="The Mint").press("Enter")
    expect(title).to_have_text("The Mint")
    # Each of these is a key of the desk, too.
    keys.type("nje")
    expect(search).to_have_value("nje")
    expect(page.locator("#binder .empty")).to_be_visible()
    search.fill("flood")
    expect(page.locator("[data-item]")).to_contain_text("It flooded")
    keys.press("ArrowDown")
    keys.press("Enter")
    page.get_by_role("button", name="Insert a link").press("Enter")
    keys.type(" with [[ald")
    expect(page.locator("#result .composer-mentions:visible")).to_have_text("Baron Aldous")
    keys.press("Enter")
    expect(box).to_have_value("He walks to [[The Mint]] with [[Baron Aldous]].")
    keys.press("Control+/")
    keys.press("Escape")
    expect(search).to_be_hidden()
    expect(box).to_be_focused()
    page.locator("#desk .linked:visible").first.click()
    expect(title).to_have_text("Baron Aldous")


def test_a_link_shows_its_card_on_hover_focus_and_tap(visit, cast):
    baron, path = plant(cast), cast.scene.get_absolute_url()
    page = visit(cast.player2, path)
    link, card = page.get_by_role("link", name="the baron"), page.get_by_role("tooltip")
    link.hover()
    expect(card).to_contain_text("Owns the gate.")
    assert_accessible(page)
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()
    page.keyboard.press("Tab")
    link.focus()
    expect(card).to_be_visible()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()

    phone = visit(None, path, PHONE, has_touch=True)
    phone.get_by_role("link", name="the baron").tap()
    phone.get_by_role("tooltip").get_by_role("link").tap()
    expect(phone).to_have_url(baron.get_absolute_url())
    expect(phone.get_by_role("region", name="Mentioned in")).to_contain_text("She follows")
