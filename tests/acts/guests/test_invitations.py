"""An invitation that carries a Character."""

import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.guests.claiming import accept_place
from acts.guests.inviting import invite_to_play
from acts.scenes.models import Order
from acts.scenes.writes import close_scene, move_in, open_scene
from characters.concepts.models import Concept
from characters.sheets.writes import create_character, hand_over_character, retire_character
from kh_site import clock
from kh_site.accounts.models import Policy, User
from kh_site.lands.models import INVITATION_LASTS, Invitation, Land
from kh_site.lands.writes import admit_player, found_land, remove_member, revoke_invitation
from tests.support.cast import PASSWORD
from tests.support.guests import guest_playing, guest_post
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def link(cast):
    cast.joselle = create_character(actor=cast.creator, land=cast.land, name="Joselle")
    return invite_to_play(actor=cast.creator, character=cast.joselle)


def sign_up(url, **more):
    tab = Tab(url=url).submit("Sign up and play")
    return tab.submit("Sign up", username="Wenna", password1=PASSWORD, password2=PASSWORD, **more)


def player_of(character):
    character.refresh_from_db()
    return character.player


@pytest.mark.parametrize("game", ["kingdoms", "krendel", "viviiix"])
def test_signing_up_leads_straight_to_the_order_box(cast, game):
    Policy.objects.create(pk=1, sign_up=Policy.SignUp.INVITED)
    land = found_land(actor=cast.creator, name="Far Reach", game=game)
    joselle = create_character(actor=cast.creator, land=land, name="Joselle", is_known=False)
    open_scene(actor=cast.creator, land=land, title="The Ferry", body="It is late.")
    page = Tab(cast.creator, joselle.get_absolute_url()).follow("Invite a Player for Joselle")
    url = page.submit("Make the link").page.select_one("input[readonly]")["value"]
    assert "by invitation" in Tab(url="/accounts/signup/").text
    assert Tab(url=url).page.h1.text == "You are Joselle"
    sign_up(url).submit("Send order", body="Joselle hails the ferry.")
    post = Order.objects.waiting().get().post
    assert (post.character, post.author.username) == (joselle, "Wenna")
    assert not Concept.objects.exists()
    assert "Wenna plays Joselle" in page.get("/inbox/").text


def test_signing_in_does_too_and_to_the_scene_that_the_character_is_in(cast, link):
    crypt = cast.private_scene(cast.joselle)
    cast.result("The open scene is the later.")
    tab = Tab(url=link.get_absolute_url()).submit("I have an account")
    tab.submit("Sign in", login="stranger", password=PASSWORD)
    assert tab.url == f"{crypt.get_absolute_url()}?page=last#reply"
    assert "Send order" in tab.text


def test_an_address_that_awaits_confirmation_does_not_hold_them_up(cast, link, mailbox):
    tab = sign_up(link.get_absolute_url(), email="wenna@example.com")
    assert "Send order" in tab.text
    run_jobs()
    (letter,) = [one for one in mailbox if one.to == ["wenna@example.com"]]
    tab.get(re.search(r"/accounts/confirm-email/\S+", letter.body)[0]).submit("Confirm")
    assert player_of(cast.joselle).emailaddress_set.get().verified


def test_opening_the_link_uses_nothing_up(cast, link):
    url = link.get_absolute_url()
    tab = Tab(url=url).get(f"/accounts/login/?next={url}")
    tab.submit("Sign in", login="stranger", password=PASSWORD)
    assert "Accept as stranger" in tab.text
    own = Tab(cast.creator, url)
    assert ("what its holder will see" in own.text, "Accept" in own.text) == (True, False)
    assert player_of(cast.joselle) is None


def test_its_holder_sees_the_name_and_the_lands_card_and_no_more(cast, link):
    Land.objects.update(is_public=False, premise="A town below the sea.")
    move_in(actor=cast.creator, scene=cast.scene, character=cast.joselle)
    cast.private_scene(cast.joselle, body="[private=Joselle]The abbot lies.[/private]")
    tab = Tab(url=link.get_absolute_url())
    assert "A town below the sea." in tab.text
    assert not re.search("abbot|Crypt|Tide Gate|Isolde|player1", tab.html)
    assert tab.get(cast.joselle.get_absolute_url()).status == 404


def test_with_no_scene_open_they_are_told_so(cast, link):
    page = Tab(cast.creator, f"{cast.joselle.get_absolute_url()}invite/")
    assert "No scene is in play" not in page.text
    close_scene(actor=cast.creator, scene=cast.scene)
    assert "No scene is in play" in page.get(page.url).text
    tab = sign_up(link.get_absolute_url())
    assert (tab.url, player_of(cast.joselle).username) == ("/lands/saltmere/", "Wenna")
    assert "No scene is open to you yet" in tab.text
    assert "Concept" not in tab.page.main.text
    assert cast.creator.notices.get().text == "No scene is open to them yet."


def given_away_and_taken_back(cast, link):
    for player in (cast.player1, None):
        hand_over_character(actor=cast.creator, character=cast.joselle, player=player)


ENDINGS = {
    "used": lambda cast, link: accept_place(actor=cast.creator2, invitation=link),
    "revoked": lambda cast, link: revoke_invitation(actor=cast.creator, invitation=link),
    "lapsed": lambda cast, link: Invitation.objects.update(
        created_at=clock.now() - INVITATION_LASTS - timedelta(seconds=1)
    ),
    "given away": given_away_and_taken_back,
    "retired": lambda cast, link: retire_character(actor=cast.creator, character=cast.joselle),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_that_ended_while_its_page_was_open_gives_nothing(cast, link, ending):
    url, fetched = link.get_absolute_url(), type(link).objects.get()
    tab = Tab(cast.stranger, url)
    ENDINGS[ending](cast, link)
    assert tab.submit("Accept as stranger").status == 404
    assert "no longer works" in tab.text
    assert "Joselle" not in tab.html
    with pytest.raises(ValidationError, match="no longer works"):
        accept_place(actor=cast.stranger, invitation=fetched)
    assert not cast.stranger.memberships.exists()


def test_a_link_that_ends_during_sign_up_leaves_an_account_and_says_why(cast, link):
    tab = Tab(url=link.get_absolute_url()).submit("Sign up and play")
    hand_over_character(actor=cast.creator, character=cast.joselle, player=cast.player1)
    tab.submit("Sign up", username="Wenna", password1=PASSWORD, password2=PASSWORD)
    assert "its Character is no longer free" in tab.text
    assert not User.objects.get(username="Wenna").memberships.exists()


def test_a_double_click_joins_once(cast, link):
    tab = Tab(cast.stranger, link.get_absolute_url())
    press = tab.fill("Accept as stranger")
    assert tab.send(*press).url == tab.send(*press).url
    assert "Send order" in tab.text


def test_it_is_no_ordinary_link(cast, link):
    assert Tab(cast.stranger, f"/join/{link.token}/").status == 404
    members = Tab(cast.creator, "/lands/saltmere/members/")
    assert len(members.page.select("input[readonly]")) == 1
    assert "For one Player, to play Joselle" in members.text
    members.submit("Revoke")
    assert not Invitation.objects.exists()


def test_only_a_creator_invites_and_only_for_a_free_character(cast, link):
    with pytest.raises(PermissionDenied):
        invite_to_play(actor=cast.player1, character=cast.joselle)
    with pytest.raises(ValidationError, match="played by player1"):
        invite_to_play(actor=cast.creator, character=cast.isolde)
    assert "Invite a Player" not in Tab(cast.creator, cast.isolde.get_absolute_url()).text


def test_a_player_who_left_is_invited_back_to_their_character(cast):
    remove_member(actor=cast.player1, membership=cast.player1.memberships.get())
    link = invite_to_play(actor=cast.creator, character=cast.isolde)
    tab = Tab(cast.player1, link.get_absolute_url()).submit("Accept as player1")
    assert "Send order" in tab.text
    assert not cast.player1.notices.filter(title__contains="NPC").exists()


def test_a_link_ends_when_the_last_player_is_given_the_character_back(cast):
    remove_member(actor=cast.player1, membership=cast.player1.memberships.get())
    link = invite_to_play(actor=cast.creator, character=cast.isolde)
    admit_player(actor=cast.creator, land=cast.land, user=cast.player1, gives_back=[cast.isolde.pk])
    assert Tab(cast.stranger, link.get_absolute_url()).status == 404


@pytest.mark.parametrize("is_the_guest", [True, False])
def test_a_guests_character_brings_their_posts_unless_the_player_is_new(cast, is_the_guest):
    mira, joselle = guest_playing(cast.land, "Mira", "Joselle")
    post = guest_post(mira, cast.scene, "The ferry is late.")
    page = Tab(cast.creator, f"{joselle.get_absolute_url()}invite/")
    page.submit("Make the link", **({} if is_the_guest else {"guest": ""}))
    sign_up(page.page.select_one("input[readonly]")["value"])
    post.refresh_from_db()
    assert player_of(joselle).username == "Wenna"
    assert str(post.author) == ("Wenna" if is_the_guest else "Mira (guest)")
