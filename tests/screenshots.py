"""The pictures in the manual, taken of a fresh demo on the real server."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import DESKTOP, PHONE, QUIET, find_chromium
from tests.support.site import ROOT, Site

FOLDER = ROOT / "docs" / "screenshots"


def save(page, name):
    page.wait_for_load_state("networkidle")
    page.screenshot(path=FOLDER / f"{name}.png")


def desk(page):
    page.goto("/desk/")
    page.get_by_role("link", name="Isolde").first.click()
    page.locator("[name=question]").fill("Does she clear the gap?")
    for chip in ("Jumping", "Running jump", "Light rain"):
        page.locator("label.chip", has_text=chip).first.click()
    page.locator("[name=writing][value='2']").check(force=True)
    page.locator("[name=answers]").first.check()
    page.locator("textarea[name=body]").fill(
        "For a moment there is nobody on either leaf of the gate, and the whole quay looks up."
    )
    expect(page.locator("#odds")).to_contain_text("2d10 +3")
    save(page, "desk")
    page.goto("/lands/saltmere/difficulty/")
    save(page, "difficulty")


def scene(page):
    page.goto("/lands/saltmere/")
    page.get_by_role("link", name="The Tide Gate").click()
    save(page, "scene")


def phone(page):
    page.goto("/lands/saltmere/")
    page.get_by_role("link", name="The Tide Gate").click()
    page.locator("textarea[name=body]").fill('"Mind the capstan, sir," says Bram, and steps aside.')
    page.get_by_role("button", name="Send order").scroll_into_view_if_needed()
    save(page, "phone")


def main():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(Path(folder))
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        with site.serve("--demo"):
            for take, account, size, theme in [
                (scene, "player1", DESKTOP, "light"),
                (desk, "creator", DESKTOP, "light"),
                (phone, "player2", PHONE, "dark"),
            ]:
                page = browser.new_page(base_url=site.url, viewport=size, color_scheme=theme)
                page.goto("/")
                page.click(f'form[action="/demo/enter/{account}/"] button')
                page.wait_for_load_state()
                take(page)


main()
