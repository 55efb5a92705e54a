from io import StringIO
from urllib.parse import urlsplit

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import CommandError, call_command

from acts.leaving.deleting import delete_account
from kh_site import address
from kh_site.accounts.models import User
from kh_site.accounts.policy import may_found_land
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import invite
from kh_site.moderation import writes
from kh_site.moderation.log import log_page, record
from tests.support.cast import make_user
from tests.support.signing_in import is_signed_in, sign_in
from tests.support.tab import Tab

NEW = "quite another password"


@pytest.fixture
def host(cast):
    return make_user("host", is_administrator=True)


def account_page(host, name):
    return Tab(host, "/administration/accounts/").submit("Find", q=name).follow(name)


def log_of(host):
    return Tab(host, "/administration/log/").text


@pytest.mark.parametrize(
    ("rule", "founders"),
    [
        ("anyone", {"host", "player1", "player2"}),
        ("chosen", {"host", "player1"}),
        ("administrators", {"host"}),
    ],
)
def test_the_administrator_sets_who_may_found_a_land(host, rule, founders):
    account_page(host, "player1").submit("Save rights", is_founder="on")
    Tab(host, "/administration/").submit("Save", founding=rule)
    people = User.objects.filter(username__in=["host", "player1", "player2"])
    assert {user.username for user in people if may_found_land(user)} == founders
    assert {u.username for u in people if "Found a Land" in Tab(u, "/lands/").text} == founders


def test_a_change_of_policy_is_logged_and_saving_it_again_is_not(host):
    tab = Tab(host, "/administration/").submit("Save", sign_up="nobody").submit("Save")
    assert tab.value("sign_up") == "nobody"
    assert log_of(host).count("host set who may") == 1


def test_suspension_signs_out_and_keeps_the_story_and_can_be_undone(cast, host):
    cast.order(cast.isolde, "She leaps the gap.")
    open_tab = sign_in("player1")
    page = account_page(host, "player1")
    assert "required" in page.submit("Suspend the account").text
    assert is_signed_in(open_tab)

    page.submit("Suspend the account", reason="Spam in table talk")
    assert not is_signed_in(open_tab)
    assert "This account is suspended" in sign_in("player1").text
    assert "She leaps the gap." in Tab(url=cast.scene.get_absolute_url()).text
    assert "host suspended player1 . Spam in table talk" in log_of(host)

    page.submit("Restore the account")
    assert is_signed_in(sign_in("player1"))


def test_a_suspended_creators_invitations_stop_working(cast, host):
    invite(actor=cast.creator, land=cast.land, role=Role.CREATOR)
    writes.suspend_account(actor=host, account=cast.creator, reason="Spam")
    assert not cast.land.invitations.exists()


def test_a_deleted_account_cannot_be_restored(cast, host):
    User.objects.filter(pk=cast.stranger.pk).update(is_active=False)
    writes.restore_account(actor=host, account=cast.stranger)
    assert not User.objects.get(pk=cast.stranger.pk).is_active
    assert Tab(host, "/administration/accounts/stranger/").status == 404


def test_the_site_is_never_left_without_an_administrator(cast, host):
    with pytest.raises(ValidationError, match="cannot suspend yourself"):
        writes.suspend_account(actor=host, account=host, reason="Tired")
    own = account_page(host, "host").submit("Save rights", is_administrator=[])
    assert "Make another one first" in own.text

    account_page(host, "creator").submit("Save rights", is_administrator="on")
    assert "no longer an Administrator" in own.submit("Save rights", is_administrator=[]).text
    with pytest.raises(PermissionDenied):
        writes.suspend_account(actor=host, account=cast.creator, reason="From a stale page")


def test_a_reset_link_is_shown_once_works_once_and_is_logged(host):
    page = account_page(host, "player1").submit("Make a reset link")
    link = page.page.select_one("#reset-link")["value"]
    assert link not in page.get(page.url).html

    Tab(url=link).submit("Set the password", password1=NEW, password2=NEW)
    assert is_signed_in(sign_in("player1", NEW))
    assert "no longer works" in Tab(url=link).text
    assert "host made a password reset link for player1" in log_of(host)


def test_a_reset_link_does_not_pass_two_factor_until_that_is_turned_off(cast, host):
    TOTP.activate(cast.player1, generate_totp_secret())
    link = writes.make_reset_path(actor=host, account=cast.player1)
    assert not is_signed_in(Tab(url=link).submit("Set the password", password1=NEW, password2=NEW))
    account_page(host, "player1").submit("Turn off two-factor sign-in")
    assert is_signed_in(sign_in("player1", NEW))


def test_a_reset_link_from_the_server_is_for_the_port_last_served(host, settings, tmp_path, capsys):
    usual, settings.DATA_DIR = settings.SITE_URL, tmp_path
    settings.SITE_URL = "http://127.0.0.1:8123"
    address.note()
    settings.SITE_URL = usual
    call_command("reset-link", "host")
    printed = capsys.readouterr()
    assert printed.out.startswith("http://127.0.0.1:8123/accounts/password/reset/key/")
    assert not printed.err


def test_a_locked_out_administrator_gets_in_from_the_server(host):
    TOTP.activate(host, generate_totp_secret())
    printed, advice = StringIO(), StringIO()
    call_command("reset-link", "HOST", "--no-two-factor", stdout=printed, stderr=advice)
    assert "--port" in advice.getvalue()
    tab = Tab(url=urlsplit(printed.getvalue().strip()).path)
    tab.submit("Set the password", password1=NEW, password2=NEW)
    assert (
        "A command on the server made a password reset link" in tab.get("/administration/log/").text
    )
    with pytest.raises(CommandError, match="Administrators: host"):
        call_command("reset-link", "hots")


def test_a_land_whose_only_creator_vanished_goes_to_a_player(cast, host):
    heir = cast.land.memberships.get(user=cast.player1).public_id
    page = account_page(host, "creator").follow("Hand on Saltmere")
    page.submit("Hand it on", heir=heir, reason="Silent since spring")
    cast.land.refresh_from_db()
    assert cast.land.keeper == cast.player1
    assert [entry.actor for entry in log_page(Viewer(cast.player1), cast.land, None)] == [host]
    assert "Silent since spring" in log_of(host)
    with pytest.raises(ValidationError, match="not a member"):
        writes.rescue_land(actor=host, land=cast.land, heir=host, reason="Curious")


def test_each_log_is_for_its_own_keepers(cast, host):
    for land in (None, cast.land):
        record(actor=cast.creator, action="acted", land=land)
    readers = {
        land: {u for u in User.objects.all() if log_page(Viewer(u), land, None)}
        for land in (None, cast.land)
    }
    assert readers == {None: {host}, cast.land: {cast.creator}}


@pytest.mark.parametrize("path", ["accounts/%00/", "accounts/nobody/", "lands/nowhere/"])
def test_an_address_that_names_nothing_is_not_found(host, path):
    assert Tab(host, f"/administration/{path}").status == 404


def test_a_land_whose_keeper_deleted_their_account_can_be_found_and_handed_on(cast, host):
    assert "Saltmere" not in Tab(host, "/administration/").text
    delete_account(actor=cast.creator, heirs={})
    tab = Tab(host, "/administration/").follow("Hand on Saltmere")
    assert "stays a Creator" not in tab.text
    heir = cast.player1.memberships.get().public_id
    assert "player1 now keeps Saltmere" in tab.submit("Hand it on", heir=heir, reason="Gone").text
    assert "Saltmere" not in tab.get("/administration/").text


def test_djangos_superuser_cannot_use_up_an_empty_site(db):
    with pytest.raises(CommandError, match="prints a link"):
        call_command("createsuperuser")
    assert not User.objects.exists()
