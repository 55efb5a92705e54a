"""A campaign of three years moves in, in a real browser, with every click and key counted."""

from datetime import timedelta

from playwright.sync_api import expect

from acts.scenes.models import Order, Post
from characters.concepts.models import Concept
from kh_site.accounts.models import Policy
from kh_site.lands.writes import found_land
from tests.browser.test_desk import COUNTER, presses
from tests.support.cast import PASSWORD
from tests.support.chromium import PHONE
from tests.support.jobs import run_jobs
from tests.support.stories import BEGAN, row, table

PARTY = {
    "tansy": "Joselle",
    "okoro": "Teodeus",
    "wick": "Goarga",
    "ansel": "Rafe",
    "petra": "Maren",
}
SKILLS = "Rapier Parry Climbing Jumping Riding Singing Haggling Stealth Swimming Lore Cookery Dice"
SCENES = ["The Salt Gate", "The Eel Market", "The Ferry"]
#: What the page cannot see: choosing a file and confirming it, or selecting a table and copying it.
IN_ANOTHER_PROGRAM = 2


def old_forum():
    """A turn every two months, and in the last a secret each for Joselle and Teodeus."""
    rows = []
    for turn in range(18):
        scene = SCENES[turn // 6]
        rows.append(row(f"The tide turns, for time {turn}.", scene=scene))
        rows += [row(f"{name} rows on.", player, name, scene) for player, name in PARTY.items()]
    rows.append(row("The second key is under the bell.", scene=scene, to="Joselle"))
    rows.append(row("The ferryman is your brother.", scene=scene, to="Teodeus"))
    rows.append(row("The ferry grounds on the far bank. What do you do?", scene=scene))
    for number, one in enumerate(rows):
        one[3] = BEGAN + timedelta(days=10 * number)
    return table(*rows, name="fenwick.csv")


def spreadsheet():
    skills = ", ".join(f"{name} {1 + number % 9}" for number, name in enumerate(SKILLS.split()))
    rows = [["Name", "Kind", "Skills"], *([name, "PC", skills] for name in PARTY.values())]
    rows += [[f"Guard {number}", "NPC", "Halberd 3"] for number in range(1, 31)]
    return "\n".join("\t".join(cells) for cells in rows)


def counted(page):
    page.context.add_init_script(f"({COUNTER})()")
    page.evaluate(COUNTER)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def type_in(field, text):
    field.click()
    field.page.keyboard.type(text)


def wait_for_the_job(page):
    page.get_by_role("progressbar").wait_for()
    run_jobs()


def test_moving_in(visit, cast, record_property):
    Policy.objects.create(pk=1, sign_up=Policy.SignUp.INVITED)
    land = found_land(actor=cast.creator2, name="Fenwick")
    clipboard = ["clipboard-read", "clipboard-write"]
    page = counted(visit(cast.creator2, land.get_absolute_url(), permissions=clipboard))

    follow(page, "Bring a story in")
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Files, or a ZIP").click()
    story = old_forum()
    chooser.value.set_files({"name": story.name, "mimeType": "text/csv", "buffer": story.read()})
    press(page, "Read the files")
    wait_for_the_job(page)
    expect(page.locator("main")).to_contain_text("111 posts in 3 scenes")
    press(page, "Bring it in")
    wait_for_the_job(page)
    press(page, "Reopen and play on")

    follow(page, "Characters")
    follow(page, "Import a table")
    page.locator("[name=rows]").click()
    page.evaluate("text => navigator.clipboard.writeText(text)", spreadsheet())
    page.keyboard.press("Control+v")
    press(page, "Preview")
    press(page, "Import")
    expect(page.locator("main")).to_contain_text("30 added, 5 changed")

    follow(page, "Members")
    press(page, "Invite tansy")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")

    phone = counted(visit(None, link, PHONE))
    expect(phone.locator("h1")).to_have_text("You are Joselle")
    press(phone, "Sign up and play")
    type_in(phone.get_by_label("Name", exact=True), "Tansy")
    type_in(phone.get_by_label("Password", exact=True), PASSWORD)
    type_in(phone.get_by_label("Password, again"), PASSWORD)
    press(phone, "Sign up")
    box = phone.get_by_label("What does Joselle do?")
    expect(box).to_be_in_viewport()
    expect(phone.locator("main")).to_contain_text("The second key is under the bell.")
    expect(phone.locator("main")).not_to_contain_text("your brother")
    type_in(box, "Joselle lifts the bell.")
    press(phone, "Send order")
    expect(phone.locator(".post.order").last).to_contain_text("Joselle lifts the bell.")

    # The file, the table, pasting the link into a message and sending it, and opening it.
    unseen = 3 * IN_ANOTHER_PROGRAM + 1
    total = presses(page) + presses(phone) + unseen
    record_property("clicks_and_keys", total)
    assert min(presses(page), presses(phone)) > 0
    assert total <= 40
    order = Order.objects.waiting().get().post
    assert (order.character.name, order.scene.title) == ("Joselle", "The Ferry")
    assert order.author.posts.count() == 18 + 1
    assert Post.objects.filter(scene__land=land, author=cast.creator2).count() == 18 + 3
    played = land.characters.exclude(player=None)
    assert {one.name: one.skills.count() for one in played} == dict.fromkeys(PARTY.values(), 12)
    assert land.characters.filter(player=None, skills__name="Halberd").count() == 30
    assert (land.guests.count(), Concept.objects.count()) == (4, 0)
