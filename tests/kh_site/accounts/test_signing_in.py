import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from kh_site.accounts.addresses import address_to_write_to
from kh_site.accounts.models import User
from tests.support.cast import PASSWORD
from tests.support.jobs import mailbox, run_jobs  # noqa: F401
from tests.support.signing_in import is_signed_in, sign_in
from tests.support.tab import Tab

NEW = "quite another password"


def link_in(message):
    return re.search(r"http://testserver(\S+)", message.body)[1]


@pytest.mark.parametrize("login", ["player1", " PLAYER1 ", "Player1@Example.com"])
def test_a_name_or_an_address_signs_in(cast, login):
    assert is_signed_in(sign_in(login))
    refused = sign_in(login, "not the password")
    assert "do not match" in refused.text
    assert not is_signed_in(refused)


def test_five_wrong_passwords_make_the_sixth_try_wait(cast):
    for _ in range(5):
        sign_in("player1", "not the password")
    assert "Too many wrong tries" in sign_in("player1").text
    assert is_signed_in(sign_in("player2"))


def test_a_forgotten_password_is_reset_by_mail_once(cast, mailbox):  # noqa: F811
    elsewhere = sign_in("player1")
    tab = Tab(url="/accounts/login/").follow("Forgotten your password?")
    tab.submit("Send the link", email="player1@example.com")
    assert mailbox == []
    run_jobs()
    link = link_in(mailbox[0])

    tab.get(link).submit("Set the password", password1=NEW, password2=NEW)
    assert is_signed_in(tab)
    assert not is_signed_in(elsewhere)
    assert is_signed_in(sign_in("player1", NEW))
    assert "no longer works" in Tab(url=link).text


def test_a_reset_for_an_unknown_address_looks_the_same_and_sends_nothing(cast, mailbox):  # noqa: F811
    tab = Tab(url="/accounts/password/reset/").submit("Send the link", email="no@example.com")
    run_jobs()
    assert "If an account has confirmed that address" in tab.text
    assert mailbox == []


def test_a_site_with_no_mail_says_whom_to_ask(cast):
    tab = Tab(url="/accounts/password/reset/")
    assert "Ask its Administrator for a reset link" in tab.text
    assert not tab.page.select("[name=email]")


def test_an_address_is_written_to_only_once_it_is_confirmed(cast, mailbox):  # noqa: F811
    tab = Tab(url="/accounts/signup/")
    tab.submit("Sign up", username="Wenna", email="w@example.com", password1=NEW, password2=NEW)
    wenna = User.objects.get(username="Wenna")
    assert address_to_write_to(wenna) == ""
    assert "Not confirmed" in tab.get("/accounts/profile/").text

    run_jobs()
    tab.get(link_in(mailbox[0])).submit("Confirm")
    assert address_to_write_to(wenna) == "w@example.com"

    tab.get("/accounts/email/").submit("Change the address", email="new@example.com")
    wenna.refresh_from_db()
    assert address_to_write_to(wenna) == "w@example.com"
    run_jobs()
    tab.get(link_in(mailbox[1])).submit("Confirm")
    wenna.refresh_from_db()
    assert address_to_write_to(wenna) == "new@example.com"


def test_with_no_mail_an_address_changes_at_once_unless_it_is_taken(cast):
    tab = Tab(cast.player1, "/accounts/email/")
    tab.submit("Change the address", email="player2@example.com")
    assert "already has that address" in tab.text
    tab.submit("Change the address", email="new@example.com")
    assert is_signed_in(sign_in("new@example.com"))
    assert not is_signed_in(sign_in("player1@example.com"))


def test_a_password_changes_only_with_the_current_one(cast):
    tab = sign_in("player1").get("/accounts/profile/").follow("Password")
    tab.submit("Change the password", oldpassword="wrong", password1=NEW, password2=NEW)
    assert "not your current password" in tab.text
    tab.submit("Change the password", oldpassword=PASSWORD, password1=NEW, password2=NEW)
    assert tab.url == "/accounts/profile/"
    assert is_signed_in(sign_in("player1", NEW))


def test_a_changed_password_is_told_by_mail(cast, mailbox):  # noqa: F811
    tab = Tab(cast.player1, "/accounts/password/change/")
    tab.submit("Change the password", oldpassword=PASSWORD, password1=NEW, password2=NEW)
    run_jobs()
    assert mailbox[0].to == ["player1@example.com"]
    assert mailbox[0].body.startswith("Your password has been changed.")
    assert "If it was not you" in mailbox[0].body


def test_the_profile_sets_the_zone_and_the_theme(cast):
    tab = Tab(cast.player1, "/accounts/profile/")
    assert "Select a valid choice" in tab.submit("Save", time_zone="Mars/Olympus").text
    tab.submit("Save", time_zone="Asia/Tokyo", theme="dark")
    assert tab.page.html["data-theme"] == "dark"
    assert tab.get(cast.scene.get_absolute_url()).page.time["datetime"].endswith("+09:00")


def test_two_factor_sign_in_wants_a_code_and_takes_each_recovery_code_once(cast):
    tab = sign_in("player1").get("/accounts/profile/").follow("Two-factor sign-in")
    key = tab.follow("Turn it on").submit("Confirm", password=PASSWORD).page.select_one(".key").text
    tab.submit("Turn it on", code=format_hotp_value(hotp_value(key, int(time.time()) // 30)))
    codes = [code.text for code in tab.page.select(".codes code")]
    assert len(codes) == 10

    assert not is_signed_in(sign_in("player1"))
    assert is_signed_in(sign_in("player1").submit("Sign in", code=codes[0]))
    assert "Incorrect code" in sign_in("player1").submit("Sign in", code=codes[0]).text

    tab.get("/accounts/2fa/").follow("Turn it off").submit("Turn it off")
    assert is_signed_in(sign_in("player1"))
