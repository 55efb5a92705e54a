import pytest
from django.core.exceptions import ValidationError

from characters.concepts import writes
from characters.concepts.models import Concept
from characters.sheets.writes import create_character, hand_over_character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from tests.support.jobs import run_jobs
from tests.support.tab import Tab

PAST = "A miller, and *secretly* the reeve’s son."


@pytest.fixture
def highfell(cast):
    """For members only, and taking Players."""
    cast.other_land.takes_players = True
    cast.other_land.save()
    return cast.other_land


@pytest.fixture
def concept(cast, highfell):
    return writes.submit_concept(actor=cast.stranger, land=highfell, name="Odo", body=PAST)


def page(user, concept):
    return Tab(user, concept.get_absolute_url())


def inbox(user):
    run_jobs()
    return Tab(user, "/inbox/").text


def awaited_by(*users):
    return [user for user in users if Concept.objects.awaiting(Viewer(user)).exists()]


def test_an_audition_goes_from_concept_through_changes_to_a_sheet(cast, highfell):
    both = cast.stranger, cast.creator2
    applicant = Tab(cast.stranger, "/lands/").follow("Apply to Highfell")
    applicant.submit("Send the Concept", name="Odo", body=PAST)
    assert awaited_by(*both) == [cast.creator2]
    assert "A new Concept for Highfell: Odo" in inbox(cast.creator2)

    creator = Tab(cast.creator2, "/lands/highfell/characters/").follow("Odo")
    assert "Say what you would like changed" in creator.submit("Ask for changes").text
    creator.submit("Ask for changes", body="We have no mill.")
    assert awaited_by(*both) == [cast.stranger]
    assert "Highfell asks for changes to Odo" in inbox(cast.stranger)

    creator.submit("Send", body="Nor a millstream.")
    assert awaited_by(*both) == [cast.stranger]
    applicant.get(applicant.url).submit("Send", body="Would a smith do?").follow("Revise")
    assert awaited_by(*both) == [cast.creator2]
    assert "We have no mill." in applicant.text
    applicant.submit("Send it back", body="A smith, and secretly the reeve’s son.")
    assert PAST in applicant.text
    assert awaited_by(*both) == [cast.creator2]
    assert Tab(cast.stranger, "/lands/highfell/").status == 404

    assert "Would a smith do?" in creator.get(creator.url).text
    creator.submit("Approve and set the sheet", name="Odo Smith", body="Come in!")
    assert creator.url == highfell.characters.get(player=cast.stranger).get_absolute_url()
    assert "Set Skills" in creator.text
    assert "reeve’s son" not in creator.text
    assert "A smith, and secretly" in creator.follow("Set Skills").text
    assert awaited_by(*both) == []
    assert "Odo Smith is approved" in inbox(cast.stranger)
    assert "Come in!" in applicant.get(applicant.url).text
    assert applicant.follow("Go to the story").status == 200


def test_a_member_may_propose_a_character_when_strangers_may_not(cast):
    tab = Tab(cast.player1, "/lands/saltmere/characters/").follow("Propose a Character")
    tab.submit("Send the Concept", name="Tuppence", body="A cat.")
    writes.approve_concept(actor=cast.creator, concept=Concept.objects.get())
    assert cast.player1.characters.count() == 2
    with pytest.raises(ValidationError, match="not taking Players"):
        writes.submit_concept(actor=cast.stranger, land=cast.land, name="Odo", body=PAST)


def test_a_land_that_closes_while_you_write_hands_the_text_back(cast, highfell):
    tab = Tab(cast.stranger, "/lands/highfell/apply/")
    Land.objects.update(takes_players=False)
    tab.submit("Send the Concept", name="Odo", body=PAST)
    assert tab.value("body") == PAST
    assert not Concept.objects.exists()


def test_a_taken_name_is_refused_to_the_creator_and_never_to_the_applicant(cast, highfell):
    create_character(actor=cast.creator2, land=highfell, name="Odo", is_known=False)
    concept = writes.submit_concept(actor=cast.stranger, land=highfell, name="Odo", body=PAST)
    tab = page(cast.creator2, concept).submit("Approve and set the sheet", body="Come in!")
    assert "already has Odo" in tab.text
    assert tab.value("body") == "Come in!"
    assert not Viewer(cast.stranger).belongs_to(highfell)


def test_two_tabs_make_one_concept_one_remark_and_one_character(cast, highfell, concept):
    again = writes.submit_concept(actor=cast.stranger, land=highfell, name="Odo", body=PAST)
    assert again == concept
    for copy in (concept, again):
        writes.add_remark(actor=cast.stranger, concept=copy, body="Hello?")
    for copy in (concept, again):
        writes.approve_concept(actor=cast.creator2, concept=copy)
    assert [remark.kind for remark in concept.remarks.all()] == ["talk", "approved"]
    assert highfell.characters.count() == 1


def test_a_declined_concept_ends_the_talk_until_it_is_reconsidered(cast, concept):
    applicant = page(cast.stranger, concept)
    creator = page(cast.creator2, concept).submit("Decline", body="We are full.")
    applicant.submit("Send", body="One more thing")
    assert "This talk has ended" in applicant.text
    assert "We are full." in applicant.text
    assert applicant.value("body") == "One more thing"

    creator.submit("Reconsider")
    applicant.submit("Send")
    assert concept.remarks.last().source == "One more thing"


def test_a_withdrawn_concept_cannot_be_approved_until_it_is_sent_again(cast, highfell, concept):
    creator = page(cast.creator2, concept)
    applicant = page(cast.stranger, concept).submit("Withdraw the Concept")
    assert "already been withdrawn" in creator.submit("Approve and set the sheet").text
    applicant.follow("Send it again").submit("Send it back")
    creator.submit("Approve and set the sheet")
    assert Viewer(cast.stranger).belongs_to(highfell)


def test_a_concept_does_not_follow_its_character_to_the_next_player(cast):
    concept = writes.submit_concept(actor=cast.player1, land=cast.land, name="Odo", body=PAST)
    odo = writes.approve_concept(actor=cast.creator, concept=concept)
    assert concept.public_id in Tab(cast.player1, odo.get_absolute_url()).html
    hand_over_character(actor=cast.creator, character=odo, player=cast.player2)
    assert concept.public_id not in Tab(cast.player2, odo.get_absolute_url()).html
    assert page(cast.player2, concept).status == 404


def test_a_suspended_applicant_waits_on_nobody(cast, concept):
    cast.stranger.is_active = False
    cast.stranger.save()
    assert awaited_by(cast.creator2) == []
    with pytest.raises(ValidationError, match="can no longer sign in"):
        writes.approve_concept(actor=cast.creator2, concept=concept)


@pytest.mark.parametrize(
    ("limit", "cause"), [("UNDECIDED_LIMIT", "Concepts waiting"), ("CONCEPTS_PER_DAY", "a day")]
)
def test_a_concept_past_a_limit_is_refused_and_kept(cast, concept, monkeypatch, limit, cause):
    monkeypatch.setattr(writes, limit, 1)
    tab = Tab(cast.stranger, "/lands/highfell/apply/")
    assert cause in tab.submit("Send the Concept", name="Wenna", body="A tracker.").text
    assert tab.value("body") == "A tracker."


def test_a_full_talk_can_still_be_decided(cast, concept, monkeypatch):
    monkeypatch.setattr(writes, "REMARKS_LIMIT", 0)
    tab = page(cast.creator2, concept)
    assert "0 remarks at most" in tab.submit("Send", body="Hm.").text
    assert "declined the Concept" in tab.submit("Decline").text


def test_a_deleted_account_takes_only_its_unapproved_concepts(cast, highfell, concept):
    writes.approve_concept(actor=cast.creator2, concept=concept)
    writes.submit_concept(actor=cast.stranger, land=highfell, name="Wenna", body="A tracker.")
    writes.forget_applicant(user=cast.stranger)
    assert list(Concept.objects.all()) == [concept]
