import pytest
from playwright.sync_api import expect

from acts.scenes.models import Order
from acts.scenes.views import replying
from kh_site.drafts.models import Draft
from tests.browser.writing import box_of, kept_in_browser, press
from tests.support.cast import PASSWORD

LONG = " ".join(f"word{n}" for n in range(900))


@pytest.fixture
def page(visit, cast):
    return visit(cast.player1, cast.scene.get_absolute_url())


def another_tab(page, path=None):
    tab = page.context.new_page()
    tab.goto(path or page.url)
    return tab


def sign_out(tab):
    tab.locator(".masthead summary").click()
    press(tab, "Sign out")
    expect(tab.get_by_role("link", name="Sign in").first).to_be_visible()


def sign_in(tab, user):
    tab.goto("/accounts/login/")
    tab.locator("[name=login]").fill(user.username)
    tab.locator("[name=password]").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab.locator(".masthead summary")).to_contain_text(user.username)


def type_and_save(page, text):
    box_of(page).fill(text)
    box_of(page).blur()
    expect(page.locator(".composer-saved")).to_have_text("Draft saved")


def send_and_check(page, text):
    """Sends the order, which must arrive once and whole, and leave no draft anywhere."""
    press(page, "Send order")
    expect(page.locator(".post.order .prose")).to_have_text(text, use_inner_text=True)
    page.reload()
    expect(box_of(page)).to_have_value("")
    page.wait_for_function("() => localStorage.length === 0")
    assert Order.objects.get().post.source() == text
    assert not Draft.objects.exclude(text="")


def test_signing_out_and_in_from_another_tab_loses_nothing(page, cast):
    tab = another_tab(page, "/")
    sign_out(tab)
    box_of(page).fill(LONG)
    press(page, "Send order")
    expect(page.locator("#toast")).to_contain_text("You are signed out")
    expect(page.locator(".composer-trouble")).to_contain_text("kept on this device")
    expect(box_of(page)).to_have_value(LONG)
    sign_in(tab, cast.player1)
    send_and_check(page, LONG)
    page.errors.clear()


def test_a_failing_network_and_then_a_failing_server_lose_nothing(page, monkeypatch):
    box_of(page).fill(LONG)
    page.context.set_offline(True)
    press(page, "Send order")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    page.context.set_offline(False)
    with monkeypatch.context() as broken:
        broken.setattr(replying, "submit_order", lambda **_: 1 / 0)
        press(page, "Send order")
        expect(page.locator("#toast")).to_contain_text("Something went wrong")
    expect(box_of(page)).to_have_value(LONG)
    send_and_check(page, LONG)
    page.errors.clear()


def test_one_character_over_the_limit_is_refused_with_the_count_and_never_cut(page):
    text = "🐎" + "word " * 10_000
    box_of(page).fill(text)
    expect(page.locator(".composer-count")).to_contain_text("50,001 of 50,000 characters · 1 too")
    press(page, "Send order")
    expect(page.locator(".composer ul.errorlist")).to_contain_text("1 over the limit of 50,000")
    expect(box_of(page)).to_have_value(text)
    box_of(page).fill(text[1:])
    send_and_check(page, text[1:])


def test_a_draft_typed_offline_outlives_its_tab_and_then_reaches_another_device(page, visit, cast):
    type_and_save(page, "She waits.")
    assert kept_in_browser(page) == "[]"
    page.context.set_offline(True)
    box_of(page).fill("She leaps.")
    expect(page.locator(".composer-trouble")).to_contain_text("kept on this device")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(cast.scene.get_absolute_url())
    expect(box_of(page)).to_have_value("She leaps.")
    expect(page.locator(".composer-saved")).to_have_text("Draft saved")
    expect(page.locator(".other-draft")).to_have_count(0)
    phone = visit(cast.player1, cast.scene.get_absolute_url())
    expect(box_of(phone)).to_have_value("She leaps.")
    send_and_check(phone, "She leaps.")
    page.errors.clear()


def test_a_draft_is_not_left_for_the_next_person_who_signs_in(page, cast):
    page.context.clear_cookies()
    box_of(page).fill("My secret plan.")
    expect(page.locator(".composer-trouble")).to_contain_text("signed out")
    assert "secret plan" in kept_in_browser(page)
    sign_in(page, cast.player2)
    page.wait_for_function("() => localStorage.length === 0")
    page.goto(cast.scene.get_absolute_url())
    expect(box_of(page)).to_have_value("")
    assert not Draft.objects.exists()
    page.errors.clear()


def test_two_tabs_show_each_other_and_their_texts_can_be_joined(page):
    tab = another_tab(page)
    type_and_save(page, "She waits.")
    type_and_save(tab, "She leaps.")
    tab.get_by_text("You have another draft").click()
    press(tab, "Switch to it")
    expect(box_of(tab)).to_have_value("She waits.")
    expect(tab.locator(".other-draft .draft-text")).to_have_text("She leaps.")
    tab.get_by_text("You have another draft").click()
    press(tab, "Add it below")
    expect(tab.locator(".other-draft")).to_have_count(0)
    send_and_check(tab, "She waits.\n\nShe leaps.\n\n")


def test_sending_in_the_middle_of_typing_leaves_no_draft_and_a_double_click_one_order(page):
    box_of(page).fill("She leaps.")
    page.get_by_role("button", name="Send order").dblclick()
    expect(page.locator(".post.order")).to_have_count(1)
    type_and_save(page, "Next turn.")
    page.reload()
    expect(box_of(page)).to_have_value("Next turn.")
    assert [draft.text for draft in Draft.objects.exclude(text="")] == ["Next turn."]
    assert Order.objects.count() == 1
