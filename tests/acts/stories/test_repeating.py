"""The choices of zone and order, and sending the same threads again."""

from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acts.stories import writes
from acts.stories.models import State
from acts.stories.reading.records import Choices
from tests.acts.stories.reading import sources as s
from tests.support.guests import claim_guest
from tests.support.jobs import run_jobs
from tests.support.stories import afresh, bring, imported, old_posts, previewed, row, table
from tests.support.tab import Tab

NEW_YORK = Choices("America/New_York", "month-first")
FIRST = s.row("Rain.", "03/04/2022 18:00"), s.row("Wind.", "")
FILES = {
    "table": s.table(*FIRST),
    "table with offsets": s.table(s.row("Rain.", "01/04/2022 23:30 UTC-5")),
    "print view": s.printed_page(("ines", "03/04/2022 18:00", "Rain.")).replace("UTC+01:00", ""),
    "print view with a zone": s.printed_page(("ines", "01/04/2022 00:30", "Rain.")),
    "rpol": s.rpol_page(s.rpol_post(1, "Rain.")).replace("(GMT+1)", ""),
}


def sent(cast, text, choices=None):
    found = previewed(cast, SimpleUploadedFile("story", text.encode()))
    if choices:
        writes.read_again(actor=cast.creator, story_import=found, choices=choices)
        run_jobs()
    return afresh(found)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("second", [None, Choices(), Choices("Asia/Tokyo", "day-first")])
def test_a_repeat_adds_nothing_however_its_dates_are_read(cast, kind, second):
    count = bring(sent(cast, FILES[kind], NEW_YORK)).posts_added
    again = sent(cast, FILES[kind], second)
    assert again.cast.outline.known == count > 0
    assert (bring(again).posts_added, old_posts().count()) == (0, count)


def test_new_posts_are_dated_as_the_old_ones_were(cast):
    bring(sent(cast, FILES["table"], NEW_YORK))
    again = sent(cast, s.table(*FIRST, s.row("Sun.", "03/05/2022 18:00")))
    tab = Tab(cast.creator, again.get_absolute_url())
    assert Choices(tab.value("time_zone"), tab.value("date_order")) == NEW_YORK
    assert "as you chose when these threads first came in" in tab.text
    assert bring(again).posts_added == 1
    assert old_posts().last().posted_at == datetime(2022, 3, 5, 23, tzinfo=UTC)


def test_other_threads_take_no_choice_from_an_earlier_import(cast):
    bring(sent(cast, FILES["table"], NEW_YORK))
    assert not sent(cast, s.table(s.row("Sun.", "03/05/2022 18:00", "The Inn"))).choices


@pytest.mark.parametrize("button", ["Bring it in", "Read the dates again"])
def test_either_button_heeds_all_that_was_chosen(cast, button):
    tab = Tab(cast.creator, sent(cast, FILES["table"]).get_absolute_url())
    chosen = {"time_zone": "America/New_York", "date_order": "month-first"}
    tab.submit(button, me="ines", adventure="Year one", **chosen)
    run_jobs()
    assert ("the story is not in yet" in tab.get(tab.url).text) == (button == "Bring it in")
    assert not old_posts().exists()
    tab.submit("Bring it in")
    run_jobs()
    post = old_posts()[0]
    assert post.posted_at == datetime(2022, 3, 4, 23, tzinfo=UTC)
    assert (post.author, post.scene.group) == (cast.creator, "Year one")


def test_a_page_left_open_does_not_take_back_a_later_choice(cast):
    found = sent(cast, FILES["table"])
    tab = Tab(cast.creator, found.get_absolute_url())
    writes.read_again(actor=cast.creator, story_import=found, choices=NEW_YORK)
    run_jobs()
    assert "The preview has changed" in tab.submit("Bring it in").text
    assert (afresh(found).state, Choices(**afresh(found).choices)) == (State.PREVIEW, NEW_YORK)


def test_the_preview_says_that_a_claimed_writers_new_posts_are_a_guests(cast):
    rows = [row("Rain."), row("I run.", "anna", "Joselle")]
    imported(cast, *rows, me="marrow")
    claim_guest(cast.land.guests.get(), cast.stranger)
    same = previewed(cast, table(*rows))
    assert "by the guest" not in Tab(cast.creator, same.get_absolute_url()).text
    bring(same, me="marrow")
    assert not cast.land.guests.exists()
    more = previewed(cast, table(*rows, row("I hide.", "anna", "Joselle")))
    said = f"{cast.stranger} still plays Joselle, whose new posts will be by the guest “anna”."
    assert said in Tab(cast.creator, more.get_absolute_url()).text
    bring(more, me="marrow")
    post = old_posts().last()
    assert (str(post.author), post.character.player) == ("anna (guest)", cast.stranger)
