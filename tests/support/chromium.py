"""The system's Chromium, on a live server."""

import os
import shutil
import threading
from urllib.request import urlopen

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import expect

DESKTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 20_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
RUN_AXE = """async options => (await axe.run(document, options)).violations
    .map(found => [found.id, found.nodes.slice(0, 3).map(node => node.html.slice(0, 160))])"""


def find_chromium():
    names = [os.environ.get("KH_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="session")
def browser_type_launch_args():
    if not find_chromium():
        pytest.skip("no Chromium on PATH (or in KH_CHROMIUM)")
    return {"executable_path": find_chromium(), "args": QUIET}


def sign_in(context, user, url):
    context.clear_cookies()
    if user:
        client = Client()
        client.force_login(user)
        context.add_cookies(
            [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": url}]
        )


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """`visit(user, path)` opens a page in a browser of that user's own.

    The test fails if a page logs an error. Clear `page.errors` after one that it caused itself.
    """
    contexts, errors = [], []
    expect.set_options(timeout=PATIENCE_MS)

    def note_error(line):
        if line.type == "error":
            errors.append(f"{line.text} at {line.location['url']}")

    def open_page(user, path="/", size=DESKTOP, **options):
        context = browser.new_context(base_url=live_server.url, viewport=size, **options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        sign_in(context, user, live_server.url)
        page = context.new_page()
        page.errors = errors
        page.on("console", note_error)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    let_requests_finish(live_server)
    assert not errors, errors


def let_requests_finish(live_server):
    """A closed page's last request would deadlock with emptying the tables."""
    # Connections are taken in turn, so once this is answered every earlier one has its thread.
    urlopen(f"{live_server.url}/static/js/menus.js").close()
    for thread in threading.enumerate():
        if thread.name.endswith("(process_request_thread)"):
            thread.join(timeout=PATIENCE_MS / 1000)


def let_through(page, held):
    """Send on the first request that a route has put in `held`, once it is there."""
    for _ in range(PATIENCE_MS // 20):
        if held:
            return held[0].continue_()
        page.wait_for_timeout(20)
    raise AssertionError("The page made no such request.")


def accessibility_faults(page):
    """What axe finds in either theme, and whether the page scrolls sideways."""
    faults = []
    page.evaluate(Axe().axe_script)
    # Only colours differ between the themes.
    for scheme, options in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(RUN_AXE, options | {"resultTypes": ["violations"], "preload": False})
        faults += [f"{scheme}, {rule}: {where}" for rule, where in found]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("scrolls sideways")
    return faults


def assert_accessible(page):
    faults = accessibility_faults(page)
    assert not faults, f"{page.url}: {faults}"
