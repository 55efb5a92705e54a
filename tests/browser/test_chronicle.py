import pytest

from acts.chronicle import writes
from tests.support.chromium import assert_accessible
from tests.support.downloads import picture_markup
from tests.support.jobs import run_jobs


@pytest.mark.parametrize("has_script", [True, False])
def test_the_bar_gives_way_to_a_book_that_stands_alone(
    visit, cast, monkeypatch, tmp_path, has_script
):
    monkeypatch.setattr(writes, "POSTS_AT_ONCE", 0)
    shown = picture_markup(cast.creator, cast.land, "A map")
    cast.result(f"{shown}\n\nIt was ||the cook||.")
    page = visit(cast.player1, "/lands/saltmere/chronicle/", java_script_enabled=has_script)
    page.get_by_label("One web page").check()
    page.get_by_role("button", name="Download").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download saltmere.html").click()
    download.value.save_as(tmp_path / "book.html")

    page.context.set_offline(True)
    page.goto((tmp_path / "book.html").as_uri())
    assert page.get_by_alt_text("A map").bounding_box()["width"] == 40
    assert not page.get_by_text("the cook").is_visible()
    page.emulate_media(media="print")
    assert page.get_by_text("the cook").is_visible()
    if has_script:
        page.emulate_media(media="screen")
        assert_accessible(page)
