import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, PHONE, assert_accessible
from tests.support.jobs import run_jobs
from tests.support.stories import read_by, row, table


@pytest.mark.parametrize(("has_script", "size"), [(True, PHONE), (False, DESKTOP)])
def test_a_creator_brings_a_story_in_and_reviews_it(visit, cast, has_script, size):
    story = table(row("Rain."), row("I run.", "tansy"), row("A key.", to="Zed"))
    page = visit(
        cast.creator, "/lands/saltmere/story/upload/", size, java_script_enabled=has_script
    )
    file = {"name": story.name, "mimeType": "text/csv", "buffer": story.read()}
    page.get_by_label("Files, or a ZIP").set_input_files(file)
    page.get_by_role("button", name="Read the files").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()
    page.get_by_role("link", name="Change names").click()
    tansy = page.get_by_role("group", name="tansy")
    tansy.get_by_role("combobox", name="Character", exact=True).fill("Isolde")
    expect(page.get_by_role("group", name="marrow").locator("input:visible")).to_have_count(0)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Bring it in").click()
    page.get_by_role("progressbar").wait_for()
    if has_script:
        assert_accessible(page)
    run_jobs()
    page.get_by_role("link", name="Review").click()
    assert read_by(cast.player2) == ["Rain.", "I run."]
    page.get_by_label("creator in The Ford").check()
    page.get_by_text("Show to some Characters").click()
    page.get_by_label("Bram").check()
    page.get_by_role("button", name="Show to these").click()
    page.get_by_text("No passage is waiting").wait_for()
    assert read_by(cast.player2) == ["Rain.", "I run.", "A key."]
