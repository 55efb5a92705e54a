from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import accept_invitation, hand_over_land, invite, remove_member
from tests.support.tab import Tab


def link(cast, button):
    tab = Tab(cast.creator, "/lands/saltmere/members/").submit(button)
    return tab.page.select_one("#invitations input[readonly]")["value"]


def role_of(user, cast):
    return Viewer(user).roles.get(cast.land.pk)


def co_creator(cast, user):
    invitation = invite(actor=cast.creator, land=cast.land, role=Role.CREATOR)
    return accept_invitation(actor=user, invitation=invitation)


def test_a_players_link_lets_several_in_and_only_when_they_press_join(cast):
    address = link(cast, "Make a link for Players")
    for user in (cast.stranger, cast.creator2):
        tab = Tab(user, address)
        assert role_of(user, cast) is None
        tab.submit(f"Join as {user}")
        assert role_of(user, cast) == Role.PLAYER


def test_a_creators_link_works_once_and_is_not_used_up_by_its_maker(cast):
    address = link(cast, "Make a link for a Creator")
    assert "already belong" in Tab(cast.creator, address).text
    Tab(cast.stranger, address).submit("Join as stranger")
    assert role_of(cast.stranger, cast) == Role.CREATOR
    assert "no longer works" in Tab(cast.creator2, address).text


def test_a_link_lapses_after_two_weeks_or_when_revoked(cast):
    address = link(cast, "Make a link for Players")
    with clock.set_to(clock.now() + timedelta(days=15)):
        assert Tab(cast.stranger, address).status == 404
    assert Tab(cast.stranger, address).status == 200
    Tab(cast.creator, "/lands/saltmere/members/").submit("Revoke")
    assert Tab(cast.stranger, address).status == 404


def test_a_removed_player_cannot_return_by_an_old_link_and_their_posts_stay(cast):
    address = link(cast, "Make a link for Players")
    cast.order(cast.isolde, "She was here.")
    Tab(cast.creator, "/lands/saltmere/members/").follow("Remove").submit("Remove them")
    assert role_of(cast.player1, cast) is None
    assert Tab(cast.player1, address).status == 404
    assert "She was here." in Tab(cast.player2, cast.scene.get_absolute_url()).text


def test_only_the_keeper_removes_a_creator(cast):
    membership = co_creator(cast, cast.stranger)
    co_creator(cast, cast.creator2)
    with pytest.raises(PermissionDenied):
        remove_member(actor=cast.creator2, membership=membership)
    remove_member(actor=cast.creator, membership=membership)
    assert role_of(cast.stranger, cast) is None


def test_the_keeper_leaves_only_after_handing_the_land_over(cast):
    with pytest.raises(ValidationError, match="Hand the Land"):
        remove_member(actor=cast.creator, membership=cast.land.memberships.get(user=cast.creator))
    co_creator(cast, cast.stranger)
    tab = Tab(cast.creator, "/lands/saltmere/members/").follow("Hand over").submit("Hand it over")
    tab.follow("Leave").submit("Leave the Land")
    cast.land.refresh_from_db()
    assert (cast.land.keeper, role_of(cast.creator, cast)) == (cast.stranger, None)


def test_a_land_is_not_handed_to_a_creator_who_cannot_sign_in(cast):
    co_creator(cast, cast.stranger)
    User.objects.filter(pk=cast.stranger.pk).update(is_active=False, suspended_at=clock.now())
    cast.stranger.refresh_from_db()
    assert "Hand over" not in Tab(cast.creator, "/lands/saltmere/members/").text
    with pytest.raises(ValidationError, match="can no longer sign in"):
        hand_over_land(actor=cast.creator, land=cast.land, heir=cast.stranger)


def test_looking_at_the_head_of_a_page_removes_nobody(cast):
    tab = Tab(cast.creator, "/lands/saltmere/members/").follow("Remove")
    assert tab.client.head(tab.url).status_code == 200
    assert role_of(cast.player1, cast) == Role.PLAYER
