"""A Concept that moves on while a page of it is open, or a notice of it waits to be mailed."""

from datetime import timedelta

import pytest

from characters.concepts import writes
from tests.support.jobs import run_jobs
from tests.support.tab import Tab

APPROVE = "Approve and set the sheet"


@pytest.fixture
def concept(cast):
    return writes.submit_concept(actor=cast.player1, land=cast.land, name="Odo", body="A monk.")


@pytest.mark.parametrize(
    ("button", "status"),
    [(APPROVE, "approved"), ("Decline", "declined"), ("Ask for changes", "changes")],
)
def test_no_ruling_is_made_on_a_revision_that_the_creator_has_not_seen(
    cast, concept, button, status
):
    tab = Tab(cast.creator, concept.get_absolute_url())
    writes.revise_concept(actor=cast.player1, concept=concept, name="Odo", body="A dragon.")
    tab.submit(button, body="My answer.", name="Brother Odo")
    assert "revised this Concept while you had it open" in tab.text
    assert "A dragon." in tab.text
    assert (tab.value("body"), tab.value("name")) == ("My answer.", "Brother Odo")
    concept.refresh_from_db()
    assert concept.status == "waiting"
    tab.submit(button)
    concept.refresh_from_db()
    assert concept.status == status


def test_a_name_left_alone_follows_the_applicants_new_one(cast, concept):
    tab = Tab(cast.creator, concept.get_absolute_url())
    writes.revise_concept(actor=cast.player1, concept=concept, name="Otho", body="A monk.")
    assert "revised this Concept" in tab.submit(APPROVE).text
    assert "player1 plays Otho" in tab.submit(APPROVE).text


def test_a_remark_by_the_applicant_stops_no_approval(cast, concept):
    tab = Tab(cast.creator, concept.get_absolute_url())
    writes.add_remark(actor=cast.player1, concept=concept, body="Any news?")
    assert "player1 plays Odo" in tab.submit(APPROVE).text


def press_enter(tab, field, **typed):
    """In a one-line field, which presses the first submit button of its form."""
    form = tab.page.select_one(f"input[name={field}]").find_parent("form")
    return tab.submit(form.select_one("button:not([type=button])").text, **typed)


def test_enter_in_the_name_on_the_sheet_approves_under_that_name(cast, concept):
    tab = Tab(cast.creator, concept.get_absolute_url())
    press_enter(tab, "name", name="Brother Odo", body="Welcome.")
    assert "player1 plays Brother Odo" in tab.text
    assert concept.remarks.get().source == "Welcome."


def test_enter_in_a_new_concepts_name_sends_the_concept(cast):
    tab = press_enter(Tab(cast.player1, "/lands/saltmere/apply/"), "name", name="Wat", body="Hi.")
    assert "With the Creators" in tab.text


def test_a_request_for_changes_is_not_mailed_after_approval(cast, mailbox, concept):
    writes.ask_for_changes(actor=cast.creator, concept=concept, body="Older, please.")
    run_jobs()
    writes.approve_concept(actor=cast.creator, concept=concept)
    run_jobs()
    run_jobs(after=timedelta(hours=1))
    subjects = " ".join(one.subject for one in mailbox if one.to == [cast.player1.email])
    assert "Odo is approved" in subjects
    assert "asks for changes" not in subjects


def test_a_draft_of_a_reply_brings_back_the_name_for_the_sheet(cast, concept):
    Tab(cast.creator, concept.get_absolute_url()).submit("Preview", body="Welcome.", name="Otho")
    back = Tab(cast.creator, concept.get_absolute_url())
    assert (back.value("body"), back.value("name")) == ("Welcome.", "Otho")


def test_a_revision_from_an_old_tab_keeps_a_new_name_and_stops_once_for_new_text(cast, concept):
    first, second = (Tab(cast.player1, f"{concept.get_absolute_url()}revise/") for _ in range(2))
    first.submit("Send it back", name="Otho", body="A friar.")
    second.submit("Send it back", body="An abbot.")
    assert ("A friar." in second.text, second.value("body")) == (True, "An abbot.")
    second.submit("Send it back")
    concept.refresh_from_db()
    assert (concept.name, concept.source) == ("Otho", "An abbot.")


def test_a_remark_sent_again_after_a_lost_answer_is_stopped_once(cast, concept):
    tab = Tab(cast.creator, concept.get_absolute_url())
    tab.client.post(*tab.fill("Send", body="Which abbey?")[1:])
    assert "has arrived" in tab.submit("Send", body="Which abbey, pray?").text
    assert (tab.value("body"), concept.remarks.count()) == ("Which abbey, pray?", 1)
    tab.submit("Send")
    assert concept.remarks.count() == 2
