"""Whatever goes wrong, the text comes back."""

import pytest
from django.test import Client

from acts.scenes.models import Order
from acts.scenes.writes import orders
from tests.support.cast import PASSWORD
from tests.support.tab import Tab

ESSAY = "\n" + "Þórunn 🐎 said “naïve—no” & </textarea> " * 130


@pytest.fixture
def tab(cast):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    return Tab(cast.player1, cast.scene.get_absolute_url(), client=client)


def sign_in_from_another_tab(tab):
    Tab(None, "/accounts/login/", tab.client).submit("Sign in", login="player1", password=PASSWORD)


def test_after_signing_out_and_in_the_text_comes_back_and_a_second_try_works(tab):
    Tab(None, "/", tab.client).submit("Sign out")
    sign_in_from_another_tab(tab)
    tab.submit("Send order", body=ESSAY)
    assert ("gone stale" in tab.text, tab.value("body")) == (True, ESSAY)
    tab.submit("Send again")
    assert Order.objects.get().post.source() == ESSAY


def test_when_signed_out_the_text_comes_back_until_it_can_be_sent(tab):
    Tab(None, "/", tab.client).submit("Sign out")
    tab.submit("Send order", body=ESSAY)
    assert ("You are signed out" in tab.text, tab.value("body")) == (True, ESSAY)
    sign_in_from_another_tab(tab)
    tab.submit("Send again").submit("Send again")
    assert Order.objects.get().post.source() == ESSAY


def test_after_a_server_fault_nothing_is_half_stored_and_a_second_try_works(tab, cast, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(orders, "announce", lambda post: 1 / 0)
        tab.submit("Send order", body=ESSAY)
    assert (tab.status, tab.value("body"), cast.scene.posts.count()) == (500, ESSAY, 1)
    tab.submit("Send again")
    assert Order.objects.get().post.source() == ESSAY


def test_a_form_from_another_site_is_not_offered_for_sending(tab):
    _, url, data = tab.fill("Send order", body="I hand over the Land.")
    response = tab.client.post(url, data, headers={"Origin": "https://elsewhere.example"})
    assert response.status_code == 403
    assert "I hand over" not in response.text


def test_a_password_is_never_sent_back(cast):
    password = "a password that is long enough to look like prose"
    sent = {"login": "player1", "password": password}
    response = Client(enforce_csrf_checks=True).post("/accounts/login/", sent)
    assert response.status_code == 403
    assert password not in response.text


def test_htmx_gets_a_sentence_in_place_of_the_sign_in_page(tab):
    _, url, data = tab.fill("Send order", body="She leaps.")
    del tab.client.cookies["sessionid"]
    response = tab.client.post(url, data, headers={"HX-Request": "true"})
    assert (response.status_code, response.text[:19]) == (403, "You are signed out.")
