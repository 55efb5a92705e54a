from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from playwright.sync_api import expect

from acts.scenes.models import Order
from kh_site.accounts.first_administrator import first_administrator_path
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from tests.support.cast import PASSWORD
from tests.support.chromium import PHONE, assert_accessible


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def follow(page, label):
    page.get_by_role("link", name=label, exact=True).first.click()


def fill_in_account(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password, again").fill(PASSWORD)


def test_a_stranger_becomes_an_applicant_then_a_player_and_sends_an_order_on_a_phone(visit, cast):
    Land.objects.filter(pk=cast.land.pk).update(takes_players=True, is_public=False)
    phone = visit(None, "/lands/", PHONE, timezone_id="Pacific/Auckland", is_mobile=True)
    follow(phone, "Apply to Saltmere")
    follow(phone, "Sign up")
    phone.wait_for_load_state()
    fill_in_account(phone, "Wenna")
    press(phone, "Sign up")

    phone.get_by_label("Your Character’s name").fill("Odo")
    phone.locator("[name=body]").fill("A miller who is *afraid* of water.")
    press(phone, "Preview")
    expect(phone.locator("#preview em")).to_have_text("afraid")
    press(phone, "Send the Concept")
    expect(phone.get_by_text("With the Creators")).to_be_visible()

    creator = visit(cast.creator, "/lands/saltmere/characters/", PHONE)
    follow(creator, "Odo")
    creator.locator("[name=body]").fill("Why does he stay in a town below the sea?")
    press(creator, "Ask for changes")
    expect(creator.get_by_text("Changes asked for")).to_be_visible()

    phone.reload()
    assert_accessible(phone)
    follow(phone, "Revise")
    phone.locator("[name=body]").fill(
        "A miller who is afraid of water, and will not leave his mill."
    )
    press(phone, "Send it back")
    expect(phone.get_by_text("sent a new version")).to_be_visible()

    creator.reload()
    press(creator, "Approve and set the sheet")
    follow(creator, "Set Skills")
    row = creator.get_by_role("group", name="Skill 1")
    row.get_by_label("Skill").fill("Millwork")
    row.get_by_label("Rank").fill("5")
    expect(row.get_by_label("Trait")).to_have_count(0)  # a Human's dice are the same for all
    press(creator, "Save")
    expect(creator.get_by_role("rowheader", name="Millwork")).to_be_visible()

    phone.reload()
    follow(phone, "Go to the story")
    follow(phone, "The Tide Gate")
    phone.locator("[name=body]").fill("Odo puts his shoulder to the gate.")
    press(phone, "Send order")
    expect(phone.locator(".post.order")).to_contain_text("Odo puts his shoulder to the gate.")

    post = Order.objects.waiting().get().post
    assert (post.character.name, post.author.username) == ("Odo", "Wenna")
    assert post.author.time_zone == "Pacific/Auckland"


def test_the_trait_tree_shows_inheritance_and_the_average_as_you_type(visit, cast):
    page = visit(cast.creator, f"{cast.isolde.get_absolute_url()}traits/")
    page.get_by_label("Gestalt").fill("2")
    page.get_by_label("Strength").fill("−1")
    expect(page.get_by_label("Might")).to_have_attribute("placeholder", "−1")
    expect(page.get_by_text("children are 3 under")).to_be_visible()
    page.get_by_label("Agility").fill("5")
    expect(page.get_by_text("children are")).to_have_count(0)


def test_the_profile_offers_the_devices_zone(visit, cast):
    page = visit(cast.player1, "/accounts/profile/", timezone_id="America/New_York")
    press(page, "Use this device’s zone, America/New York")
    expect(page.get_by_label("Time zone")).to_have_value("America/New_York")


def test_the_pages_that_only_a_sign_in_reaches_are_accessible(visit):
    page = visit(None, first_administrator_path(), PHONE)
    assert_accessible(page)
    fill_in_account(page, "Host")
    press(page, "Become the Administrator")
    expect(page.get_by_role("heading", name="Your site")).to_be_visible()
    page.goto("/accounts/2fa/totp/activate/")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Confirm")
    expect(page.locator(".qr")).to_be_visible()
    assert_accessible(page)

    TOTP.activate(User.objects.get(), generate_totp_secret())
    other = visit(None, "/accounts/login/", PHONE)
    other.get_by_label("Name or e-mail address").fill("host")
    other.get_by_label("Password").fill(PASSWORD)
    press(other, "Sign in")
    expect(other.get_by_role("heading", name="One more step")).to_be_visible()
    assert_accessible(other)
