"""The system's Chromium, on a live server."""

import os
import shutil
import threading
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.signals import request_finished, request_started
from django.test import Client

DESKTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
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

    def note_error(line):
        if line.type == "error":
            errors.append(f"{line.text} at {line.location['url']}")

    def open_page(user, path="/", size=DESKTOP, **options):
        context = browser.new_context(base_url=live_server.url, viewport=size, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        sign_in(context, user, live_server.url)
        page = context.new_page()
        page.errors = errors
        page.on("console", note_error)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path)
        return page

    serving = set()

    def started(**_):
        serving.add(threading.current_thread())

    def finished(**_):
        serving.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield open_page
    for context in contexts:
        context.close()
    # A page may have a last request on its way, which would deadlock with emptying the tables.
    for _ in range(100):
        time.sleep(0.1)
        if not any(one.is_alive() for one in serving.copy() - {threading.current_thread()}):
            break
    assert not errors, errors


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
