"""A guest's place passes to an account."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.desk.models import SceneNotes
from acts.guests.claiming import accept_place, claim_as_own
from acts.guests.inviting import invite_guest, invite_to_play, offer_guest
from acts.guests.models import Guest
from acts.guests.writes import add_guest, links_to_users
from acts.leaving.user_fields import LINKS
from acts.scenes.models import Post, ReadMark, Revision
from acts.scenes.writes import submit_order
from characters.sheets.writes import hand_over_character
from kh_site.accounts.models import User
from kh_site.lands.models import Invitation
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import remove_member
from kh_site.moderation.models import LogEntry
from tests.support.guests import claim_guest, guest_playing, guest_post
from tests.support.tab import Tab

MEMBERS = "/lands/saltmere/members/"


@pytest.fixture
def mira(cast):
    guest, cast.joselle = guest_playing(cast.land, "Mira", "Joselle")
    cast.post = guest_post(guest, cast.scene, "The ferry is late.")
    return guest


def author(cast):
    return Post.objects.get(pk=cast.post.pk).author


def link_on(tab):
    return tab.page.select_one("#guests input[readonly]")["value"]


def test_one_button_makes_a_link_that_gives_the_posts_and_the_character(cast, mira):
    members = Tab(cast.creator, MEMBERS)
    assert "Mira 1 post · Joselle" in members.text
    link = link_on(members.submit("Invite Mira"))
    tab = Tab(cast.stranger, link).submit("Accept as stranger")
    assert "You play Joselle. What Mira wrote is now yours." in tab.text
    cast.joselle.refresh_from_db()
    assert author(cast) == cast.joselle.player == cast.stranger
    assert Revision.objects.get(post=cast.post).written_by == cast.stranger
    assert Viewer(cast.stranger).player_in == [cast.land.pk]
    assert not User.objects.filter(pk=mira.user_id).exists()
    assert not Invitation.objects.exists()
    assert "stranger has claimed the place of Mira" in members.get("/inbox/").text
    assert LogEntry.objects.get(actor=cast.stranger).action.endswith("guest writer Mira")
    assert Tab(cast.creator2, link).status == 404


def test_a_claim_moves_every_kind_of_link_to_a_user():
    moved = {f"{rows.model._meta.label}.{field}" for rows, field in links_to_users()}
    assert {link.path for link in LINKS} - moved == {"guests.Guest.user", "notices.Notice.user"}


def test_a_claim_takes_as_many_queries_however_much_was_written(cast):
    def queries(name, posts):
        guest, _ = guest_playing(cast.land, name, name)
        for _ in range(posts):
            guest_post(guest, cast.scene, f"[private={name}]Hush.[/private]")
        with CaptureQueriesContext(connection) as made:
            claim_guest(guest, cast.player1)
        return len(made)

    queries("Mira", 1)
    assert queries("Oswin", 1) == queries("Tam", 12)
    assert cast.player1.posts.count() == 14
    assert cast.player1.characters.count() == 4


def test_an_old_page_gives_the_link_that_was_sent_already(cast, mira):
    first, second = Tab(cast.creator, MEMBERS), Tab(cast.creator, MEMBERS)
    assert link_on(first.submit("Invite Mira")) == link_on(second.submit("Invite Mira"))


def test_an_old_page_says_that_the_guest_has_been_claimed(cast, mira):
    members, page = Tab(cast.creator, MEMBERS), Tab(cast.creator, mira.get_absolute_url())
    claim_guest(mira, cast.stranger)
    assert "claimed or removed meanwhile" in members.submit("Invite Mira").text
    assert "claimed or removed meanwhile" in page.submit("This guest is me").text
    with pytest.raises(ValidationError, match="claimed already"):
        claim_as_own(actor=cast.creator, guest=mira)
    assert author(cast) == cast.stranger


def test_a_creator_says_that_the_guest_is_them_and_nobody_is_told(cast, mira):
    link = invite_to_play(actor=cast.creator, character=cast.joselle)
    with pytest.raises(PermissionDenied):
        claim_as_own(actor=cast.player1, guest=mira)
    Tab(cast.creator, mira.get_absolute_url()).submit("This guest is me")
    assert author(cast) == cast.creator
    assert not Invitation.objects.filter(pk=link.pk).exists()
    assert not cast.creator.notices.exists()


def test_the_guests_page_says_what_a_claim_gives(cast, mira):
    cast.result("[private=Joselle]One.[/private] And. [private=Bram]Not hers.[/private]")
    guest_post(mira, cast.scene, "[private=Isolde]Two.[/private]")
    cast.private_scene(cast.joselle, title="The Crypt")
    cast.private_scene(cast.bram, title="The Attic")
    text = Tab(cast.creator, mira.get_absolute_url()).text
    for words in ("cannot be undone", "2 posts", "Joselle", "2 private passages", "The Crypt"):
        assert words in text
    assert "The Attic" not in text


def test_an_offer_changes_nothing_until_that_member_accepts(cast, mira):
    page = Tab(cast.creator, mira.get_absolute_url()).submit("Offer it to them", member="player1")
    assert "Offered to player1" in page.text
    assert author(cast) == mira.user
    url = cast.player1.notices.get().url
    assert [Tab(who, url).status for who in (cast.player2, cast.stranger)] == [404, 404]
    assert "Mira" not in Tab(None, url).text
    with pytest.raises(PermissionDenied):
        accept_place(actor=cast.player2, invitation=mira.invitations.get())
    Tab(cast.player1, url).submit("Yes, that is me")
    assert author(cast) == cast.player1
    assert not cast.player1.notices.unread().exists()


def test_an_offer_may_be_declined(cast, mira):
    offer = offer_guest(actor=cast.creator, guest=mira, member=cast.player1)
    Tab(cast.player1, offer.get_absolute_url()).submit("That is not me")
    assert (author(cast), Invitation.objects.count()) == (mira.user, 0)
    assert cast.creator.notices.get().title == "player1 is not the guest writer Mira"


def test_an_offer_lets_nobody_back_in_who_has_left(cast, mira):
    offer = offer_guest(actor=cast.creator, guest=mira, member=cast.player1)
    tab = Tab(cast.player1, offer.get_absolute_url())
    remove_member(actor=cast.player1, membership=cast.player1.memberships.get())
    assert tab.submit("Yes, that is me").status == 404
    with pytest.raises(ValidationError, match="not a member"):
        offer_guest(actor=cast.creator, guest=mira, member=cast.player1)


@pytest.mark.parametrize("role", Role)
def test_a_former_creator_comes_in_as_the_inviter_chose(cast, role):
    tom = add_guest(actor=cast.creator, land=cast.land, name="Tom", role=Role.CREATOR)
    link = link_on(Tab(cast.creator, tom.get_absolute_url()).submit("Make the link", role=role))
    tab = Tab(cast.player1, link)
    assert ("read every secret" in tab.text) == (role == Role.CREATOR)
    tab.submit("Accept as player1")
    assert cast.player1.memberships.get().role == role


def test_a_former_players_link_never_makes_a_creator_nor_unmakes_one(cast, mira):
    tab = Tab(cast.creator, MEMBERS)
    method, url, data = tab.fill("Invite Mira")
    tab.send(method, url, data | {"role": "creator"})
    assert Invitation.objects.get().role == Role.PLAYER
    claim_guest(mira, cast.creator)
    assert Viewer(cast.creator).runs(cast.land)


def test_a_character_that_was_handed_on_does_not_come_with_the_guest(cast, mira):
    link = invite_guest(actor=cast.creator, guest=mira)
    hand_over_character(actor=cast.creator, character=cast.joselle, player=cast.player1)
    tab = Tab(cast.stranger, link.get_absolute_url())
    assert ("Welcome back, Mira" in tab.text, "Joselle" in tab.text) == (True, False)
    tab.submit("Accept as stranger")
    assert (author(cast), cast.stranger.characters.count()) == (cast.stranger, 0)


def test_an_order_that_waited_still_waits_and_is_the_claimants_to_edit(cast, mira):
    order = submit_order(actor=cast.creator, scene=cast.scene, character=cast.joselle, body="Go.")
    Post.objects.filter(pk=order.pk).update(author=mira.user, is_by_proxy=False)
    claim_guest(mira, cast.stranger)
    order.refresh_from_db()
    assert order.status == "waiting"
    assert Tab(cast.stranger, f"{order.post.get_absolute_url()}edit/").status == 200


def test_a_secret_told_since_the_move_is_unread_for_a_member_who_had_read_past_it(cast, mira):
    secret = cast.result("[private=Joselle]The abbot lies.[/private]")
    cast.result("Night falls.")
    Tab(cast.player1, cast.scene.get_absolute_url())
    marks = ReadMark.objects.filter(user=cast.player1)
    assert marks.covering(secret).exists()
    claim_guest(mira, cast.player1)
    assert not marks.covering(secret).exists()


def test_two_pages_of_notes_on_one_scene_are_both_kept(cast, mira):
    SceneNotes.objects.create(scene=cast.scene, creator=cast.creator, text="Mine.")
    SceneNotes.objects.create(scene=cast.scene, creator=mira.user, text="From before.")
    claim_as_own(actor=cast.creator, guest=mira)
    assert SceneNotes.objects.get().text == "Mine.\n\nFrom before."
    assert not Guest.objects.exists()


def test_the_characters_page_shows_the_link_that_its_guest_has(cast, mira):
    link = invite_guest(actor=cast.creator, guest=mira)
    assert link.token in Tab(cast.creator, f"{cast.joselle.get_absolute_url()}invite/").html


def test_a_long_list_of_guests_is_folded_but_for_those_who_are_invited(cast, mira):
    for number in range(13):
        add_guest(actor=cast.creator, land=cast.land, name=f"Lurker {number:02}")
    tab = Tab(cast.creator, MEMBERS)
    assert [one.text for one in tab.page.select("#guests details strong")] == [
        "Lurker 11",
        "Lurker 12",
    ]
    tab.submit("Invite Lurker 12")
    assert [one.text for one in tab.page.select("#guests details strong")] == ["Lurker 11"]
    assert link_on(tab)
