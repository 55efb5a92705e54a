"""The account pages for someone with a confirmed address, on a site with mail, with two factors."""

import re
import time

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.core.cache import cache
from django.core.management import call_command
from django.test import Client
from django.urls import resolve

from kh_site.accounts import urls
from kh_site.accounts.addresses import address_to_write_to
from kh_site.accounts.models import User
from kh_site.moderation.writes import turn_off_two_factor
from tests.support.cast import PASSWORD, make_user
from tests.support.jobs import run_jobs
from tests.support.signing_in import is_signed_in, sign_in
from tests.support.tab import Tab

NEW = "quite another password"


def code_for(secret):
    cache.clear()  # which remembers the codes that have been used
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def last_link(mailbox):
    run_jobs()
    return re.findall(r"http://testserver(/accounts/\S+)", " ".join(m.body for m in mailbox))[-1]


def let_the_sign_in_age(tab):
    session = tab.client.session
    for proof in session.get("account_authentication_methods", []):
        proof["at"] -= 3600
    session.save()


def sign_up(email):
    return Tab(url="/accounts/signup/").submit(
        "Sign up", username="wren", email=email, password1=PASSWORD, password2=PASSWORD
    )


def names_in(routes):
    for route in routes:
        yield from names_in(route.url_patterns) if hasattr(route, "url_patterns") else [route.name]


def test_every_account_page_works_with_mail_a_confirmed_address_and_two_factors(
    cast, mailbox, monkeypatch
):
    visited, show = set(), Tab._show

    def note(tab, url, response):
        show(tab, url, response)
        assert tab.status == 200, tab.url
        visited.update(resolve(path.partition("?")[0]).url_name for path in (url, tab.url))
        return tab

    monkeypatch.setattr(Tab, "_show", note)
    tab = sign_up("wren@example.com")
    tab.get(last_link(mailbox)).submit("Confirm")
    assert EmailAddress.objects.get(email="wren@example.com").verified

    let_the_sign_in_age(tab)
    tab.get("/accounts/2fa/").follow("Turn it on")
    assert "That is not your password" in tab.submit("Confirm", password="wrong").text
    secret = tab.submit("Confirm", password=PASSWORD).page.select_one("code.key").text
    tab.submit("Turn it on", code=code_for(secret))

    def by_password():
        return tab.submit("Confirm", password=PASSWORD)

    def by_app():
        tab.follow("Use authenticator app or code")
        assert "sign-in code" not in tab.text
        return tab.submit("Confirm", code=code_for(secret))

    for page in ["recovery-codes/", "recovery-codes/download/", "recovery-codes/generate/"]:
        for prove in (by_password, by_app):
            let_the_sign_in_age(tab)
            tab.get(f"/accounts/2fa/{page}")
            if page.endswith("generate/"):
                tab.submit(tab.page.select_one("main form button").text)
            assert "Is it still you?" in tab.text
            assert "Is it still you?" not in prove().text

    tab.get("/accounts/profile/").submit("Save", theme="dark")
    tab.get("/accounts/email/").submit("Change the address", email="wren@example.org")
    tab.get(last_link(mailbox)).submit("Confirm")
    assert address_to_write_to(User.objects.get(username="wren")) == "wren@example.org"
    tab.get("/accounts/password/set/").submit(
        tab.page.select_one("main form button").text,
        oldpassword=PASSWORD,
        password1=NEW,
        password2=NEW,
    )
    for page in ["data", "data/file", "delete", "confirm-email", "inactive"]:
        tab.get(f"/accounts/{page}/")
    tab.get("/accounts/logout/").submit("Sign out", within="main")

    tab.get("/accounts/password/reset/").submit("Send the link", email="wren@example.org")
    tab.get(last_link(mailbox))
    button = tab.page.select_one("main form button").text
    assert "One more step" in tab.submit(button, password1=PASSWORD, password2=PASSWORD).text
    assert not is_signed_in(tab)
    assert is_signed_in(tab.submit("Sign in", code=code_for(secret)))
    tab.get("/accounts/password/reset/key/done/")

    tab = sign_in("wren@example.org").submit("Sign in", code=code_for(secret))
    let_the_sign_in_age(tab)
    tab.get("/accounts/2fa/").follow("Turn it off")
    by_app().submit("Turn it off")
    assert not Authenticator.objects.exists()
    tab.get("/accounts/delete/")
    tab.submit(tab.page.select_one("main form button").text, password=PASSWORD)
    assert not User.objects.filter(username="wren").exists()
    assert set(names_in(urls.urlpatterns)) - visited == {"first_administrator"}


def test_the_owner_of_a_mistyped_address_can_neither_reset_the_password_nor_confirm_it(
    cast, mailbox
):
    sign_up("typo@example.com")
    stranger = Tab(client=Client()).send("post", last_link(mailbox), {})
    assert "Sign in to confirm it" in stranger.text
    mailbox.clear()
    stranger.get("/accounts/password/reset/").submit("Send the link", email="typo@example.com")
    run_jobs()
    assert "Look in your mail" in stranger.text
    assert mailbox == []


def test_an_address_is_confirmed_from_another_browser_by_signing_in_there(cast, mailbox):
    sign_up("wren@example.com")
    phone = Tab(url=last_link(mailbox)).follow("Sign in to confirm it")
    phone.submit("Sign in", login="wren", password=PASSWORD).submit("Confirm")
    assert EmailAddress.objects.get(email="wren@example.com").verified


def test_a_new_address_gets_no_reset_until_it_is_confirmed(cast, mailbox):
    EmailAddress.objects.create(
        user=cast.player1, email=cast.player1.email, primary=True, verified=True
    )
    sign_in("player1").get("/accounts/email/").submit("Change the address", email="ty@example.com")
    run_jobs()
    mailbox.clear()
    for address in ("ty@example.com", cast.player1.email):
        Tab(url="/accounts/password/reset/").submit("Send the link", email=address)
    run_jobs()
    assert [message.to for message in mailbox] == [[cast.player1.email]]


@pytest.fixture
def at_the_code_page(cast):
    TOTP.activate(cast.player1, generate_totp_secret())
    return sign_in("player1")


def test_someone_at_the_code_page_can_sign_in_once_two_factor_is_turned_off(cast, at_the_code_page):
    turn_off_two_factor(actor=None, account=cast.player1)
    tab = at_the_code_page.submit("Sign in", code="123456")
    assert "Two-factor sign-in is now off" in tab.text
    assert is_signed_in(tab.submit("Sign in", login="player1", password=PASSWORD))


def test_someone_at_the_code_page_can_cancel(at_the_code_page):
    tab = at_the_code_page.submit("Cancel")
    assert not is_signed_in(tab)
    assert is_signed_in(tab.submit("Sign in", login="player2", password=PASSWORD))


def test_a_name_with_an_accent_is_found_in_any_letter_case(cast, capsys):
    make_user("Élise")
    assert is_signed_in(sign_in("élise"))
    assert not is_signed_in(sign_in("elise"))
    call_command("reset-link", "élise")
    assert "/accounts/password/reset/key/" in capsys.readouterr().out
    host = Tab(make_user("host", is_administrator=True), "/administration/accounts/?q=éli")
    assert "Élise" in host.text


def test_an_old_profile_page_saves_only_what_was_changed_on_it(cast):
    old = Tab(cast.player1, "/accounts/profile/")
    Tab(cast.player1, "/accounts/profile/").submit("Save", time_zone="Europe/Oslo")
    old.submit("Save", theme="dark")
    cast.player1.refresh_from_db()
    assert (cast.player1.time_zone, cast.player1.theme) == ("Europe/Oslo", "dark")
