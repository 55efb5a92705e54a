from datetime import timedelta

import pytest
from django.core.cache import cache

from kh_site import clock
from kh_site.accounts.adapter import AccountAdapter
from kh_site.accounts.first_administrator import first_administrator_path
from kh_site.accounts.models import Policy, User
from kh_site.lands.viewer import Role
from kh_site.lands.writes import invite
from tests.support.cast import PASSWORD, make_user
from tests.support.tab import Tab


def sign_up(tab, name="Wenna", button="Sign up", password=PASSWORD, **typed):
    return tab.submit(button, username=name, password1=password, password2=password, **typed)


def signup_page():
    return Tab(url="/accounts/signup/")


def test_a_newcomer_signs_up_with_no_address_and_is_signed_in(cast):
    tab = sign_up(signup_page())
    assert "You are signed in as Wenna." in tab.text
    assert not User.objects.get(username="Wenna").is_administrator


@pytest.mark.parametrize(
    ("guess", "kept"),
    [("Asia/Calcutta", "Asia/Calcutta"), ("", "UTC"), ("Mars/Olympus", "UTC"), ("Europe", "UTC")],
)
def test_the_browsers_time_zone_is_kept_only_if_it_is_one(cast, guess, kept):
    sign_up(signup_page(), time_zone=guess)
    assert User.objects.get(username="Wenna").time_zone == kept


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("PLAYER1", "Someone already has that name"),
        ("ｐlayer1", "Someone already has that name"),
        ("élise", "Someone already has that name"),
        ("two words", "with no spaces"),
        ("a@example.com", "Use letters, digits"),
        ("..", "start with a letter"),
        ("x" * 31, "1 over the limit of 30"),
    ],
)
def test_a_name_that_could_be_mistaken_is_refused_and_kept(cast, name, cause):
    User.objects.create_user("Élise")
    tab = sign_up(signup_page(), name)
    assert cause in tab.text
    assert tab.value("username") == name
    assert User.objects.count() == 6


@pytest.mark.parametrize(
    ("password", "cause"),
    [("ninechars", "too short"), ("1234567890", "too common"), ("x" * 1001, "limit of 1,000")],
)
def test_a_poor_password_is_refused(cast, password, cause):
    assert cause in sign_up(signup_page(), password=password).text


def test_a_double_click_makes_one_account_and_no_error(cast, monkeypatch):
    def lose_the_race(adapter, request):
        make_user("Wenna")
        return User()

    monkeypatch.setattr(AccountAdapter, "new_user", lose_the_race)
    tab = sign_up(Tab(url="/accounts/signup/?next=/lands/"))
    assert "has just been made" in tab.text
    assert tab.submit("Sign in", login="Wenna", password=PASSWORD).url == "/lands/"


def test_an_address_belongs_to_one_account(cast):
    assert "already has that address" in sign_up(signup_page(), email="Player1@example.com").text


def test_a_form_opened_before_sign_up_closed_makes_no_account(cast):
    tab = signup_page()
    Policy(pk=1, sign_up="nobody").save()
    assert "not taking new accounts" in sign_up(tab).text
    assert not User.objects.filter(username="Wenna").exists()


def test_a_site_by_invitation_lets_in_only_the_holder_of_a_live_link(cast):
    Policy(pk=1, sign_up="invited").save()
    assert "by invitation" in signup_page().text

    link = invite(actor=cast.creator, land=cast.land, role=Role.PLAYER).get_absolute_url()
    tab = Tab(url=link)
    with clock.set_to(clock.now() + timedelta(days=15)):
        assert "by invitation" in tab.get("/accounts/signup/").text
    assert "Sign up to join Saltmere" in tab.get(f"/accounts/signup/?next={link}").text
    sign_up(tab)
    assert User.objects.filter(username="Wenna").exists()
    assert tab.url == link


def test_sign_ups_from_one_address_are_limited_and_others_are_not(cast):
    tab = signup_page()
    empty = tab.fill("Sign up")
    assert {tab.send(*empty).status for _ in range(60)} == {200}
    method, url, data = tab.fill(
        "Sign up", username="Wenna", password1=PASSWORD, password2=PASSWORD
    )
    assert tab.send(method, url, data).status == 429
    assert "Too many tries" in tab.text
    assert tab.client.post(url, data, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_an_empty_site_opens_only_to_its_link_and_only_once(db):
    cache.clear()
    link = first_administrator_path()
    assert first_administrator_path() == link
    assert "no Administrator yet" in signup_page().text
    assert Tab(url="/accounts/first/wrong/").status == 404

    first, second = Tab(url=link), Tab(url=link)
    sign_up(first, "Host", "Become the Administrator", time_zone="Europe/Oslo")
    assert first.url == "/administration/"
    assert sign_up(second, "Late", "Become the Administrator").status == 404
    host = User.objects.get()
    assert (host.username, host.is_administrator, host.time_zone) == ("Host", True, "Europe/Oslo")
    assert first_administrator_path() is None
    assert "You are signed in as Wenna." in sign_up(signup_page()).text
