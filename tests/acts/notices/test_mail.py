from datetime import UTC, datetime, timedelta
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from acts.notices import mailing
from acts.notices.models import MailChoice
from acts.notices.sending import notify
from acts.scenes import writes
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.writes import remove_member
from kh_site.pictures.writes import store_picture
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def post_after(table, mailbox, travel):
    """Lets minutes pass, and gives all that a user has been mailed."""

    def wait(minutes, user=table.player1):
        run_jobs()
        travel(minutes=minutes)
        mailing.queue_digests()
        run_jobs()
        return [message for message in mailbox if message.to == [user.email]]

    return wait


def bodies(message):
    return message.body, message.alternatives[0].content


def test_mail_waits_five_minutes_and_then_carries_this_readers_prose(table, post_after):
    table.result(
        "Salt & *iron*. [spoiler]zzfolded[/spoiler]\n\n"
        "[private=Isolde]zzhers[/private]\n\n[private=Bram]zzhis[/private]"
    )
    assert post_after(4) == []
    [message] = post_after(2)
    text, html = bodies(message)
    assert "Salt & iron. [Spoiler]" in text
    assert "Salt &amp; <em>iron</em>." in html
    for body in (text, html):
        assert "Private to Isolde" in body
        assert [word in body for word in ("zzhers", "zzhis", "zzfolded")] == [True, False, False]


def test_an_edit_starts_the_wait_again(table, post_after):
    result = table.result("Hush.")
    post_after(4)
    writes.edit_post(
        actor=table.creator, post=result, body="Hush. [private=Isolde]zzslip[/private]"
    )
    assert post_after(4) == []
    writes.edit_post(actor=table.creator, post=result, body="Hush. [private=Bram]zzslip[/private]")
    [hers] = post_after(6)
    assert "zzslip" not in "".join(bodies(hers))
    assert "zzslip" in post_after(0, table.player2)[0].body


def test_mail_threads_by_scene(table, post_after):
    table.result("One.")
    table.result("Two.")
    table.private_scene(table.isolde, title="The\nCrypt")
    one, two, other = (message.message() for message in post_after(6))
    assert (one["Subject"], other["Subject"]) == (
        "[Saltmere] The Tide Gate",
        "[Saltmere] The Crypt",
    )
    assert one["References"] == two["In-Reply-To"] != other["References"]
    assert one["Message-ID"] != two["Message-ID"]


def test_an_order_answered_or_withdrawn_in_time_is_not_mailed(table, post_after):
    answered, withdrawn, _ = (table.order(table.isolde, word) for word in ("One", "Two", "Three"))
    post_after(1)
    table.result(orders=[answered])
    writes.withdraw_order(actor=table.player1, order=withdrawn)
    [message] = post_after(6, table.creator)
    assert "Three" in message.body


def test_nothing_goes_to_an_unconfirmed_address_or_a_suspended_account(table, post_after):
    table.result()
    post_after(1)
    EmailAddress.objects.create(user=table.player1, email=table.player1.email)
    User.objects.filter(pk=table.player2.pk).update(is_active=False)
    assert post_after(6) == post_after(0, table.player2) == []


def test_one_click_unsubscribes_and_a_look_does_not(table, post_after):
    table.result("One.")
    headers = post_after(6)[0].extra_headers
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, mail_program = headers["List-Unsubscribe"].strip("<>"), Client(enforce_csrf_checks=True)
    mail_program.get(link)
    table.result("Two.")
    assert len(post_after(6)) == 2
    table.result("Three.")
    post_after(1)
    assert mail_program.post(link[:-2] + "/").status_code == 404
    assert mail_program.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert (len(post_after(6)), len(post_after(0, table.player2))) == (2, 3)


def test_the_settings_page_keeps_a_choice_and_refuses_a_strange_hour(table):
    tab = Tab(table.player1, "/inbox/settings/")
    assert tab.submit("Save", mode="daily", digest_hour="24").page.select(".errorlist")
    tab.submit("Save", mode="daily", digest_hour="19")
    assert MailChoice.objects.values_list("mode", "digest_hour").get() == ("daily", 19)


@pytest.mark.parametrize(
    ("zone", "day", "hour", "expected"),
    [
        ("America/New_York", (3, 8), 2, ["08 02:00", "09 03:00", "10 02:00"]),
        ("America/New_York", (11, 1), 1, ["01 01:00", "02 01:00", "03 01:00"]),
        ("Asia/Kolkata", (6, 1), 23, ["01 23:00", "02 23:00", "03 23:00"]),
    ],
    ids=["an hour that is skipped", "an hour that comes twice", "a half-hour zone"],
)
def test_a_digest_goes_once_a_day_at_the_local_hour(
    table, mailbox, travel, zone, day, hour, expected
):
    travel(to=datetime(2031, *day, tzinfo=ZoneInfo(zone)).astimezone(UTC))
    User.objects.filter(pk=table.player1.pk).update(time_zone=zone)
    mailing.choose_mail(actor=table.player1, mode="daily", digest_hour=hour)
    start, sent = clock.now(), []
    for step in range(143):
        travel(to=start + timedelta(minutes=30 * step))
        notify(to=[table.player1], title="News", url="/")
        mailing.queue_digests()
        run_jobs()
        sent += [f"{clock.now().astimezone(ZoneInfo(zone)):%d %H:%M}"] * (len(mailbox) - len(sent))
    assert sent == expected


def test_a_digest_holds_over_a_fresh_post_and_drops_a_lost_land(table, post_after, travel):
    travel(to=datetime(2031, 5, 1, 7, tzinfo=UTC))
    for player in (table.player1, table.player2):
        mailing.choose_mail(actor=player, mode="daily", digest_hour=8)
    table.result("zzold")
    assert post_after(58) == []
    table.result("zzfresh")
    run_jobs()
    remove_member(actor=table.creator, membership=table.player2.memberships.get())
    post_after(3)
    post_after(24 * 60)
    first, second = post_after(24 * 60)
    assert [("zzold" in m.body, "zzfresh" in m.body) for m in (first, second)] == [(1, 0), (0, 1)]
    [last] = post_after(0, table.player2)
    assert "You have been removed" in last.body
    assert "zz" not in last.body


def test_a_huge_digest_counts_what_it_leaves_out(table, post_after):
    mailing.choose_mail(actor=table.player1, mode="daily", digest_hour=0)
    for number in range(43):
        notify(to=[table.player1], title=f"Notice {number}", url="/")
    [message] = post_after(0)
    assert message.subject.endswith("43 notices")
    assert "And 3 more" in message.body


def test_a_picture_becomes_a_link_to_the_site(table, post_after, settings):
    file = BytesIO()
    Image.new("RGB", (8, 8)).save(file, "PNG")
    upload = SimpleUploadedFile("map.png", file.getvalue())
    picture = store_picture(actor=table.creator, land=table.land, file=upload, alt="A map")
    table.result(f"![A <b>map</b>](/pictures/{picture.public_id}/)")
    _, html = bodies(post_after(6)[0])
    assert f'href="{settings.SITE_URL}/pictures/{picture.public_id}/"' in html
    assert "[Picture: A " in html
    assert "<img" not in html
    assert "<b>" not in html


def test_a_results_mail_carries_the_whole_turn_as_its_reader_may_see_it(table, post_after):
    table.order(table.bram, "An earlier turn.")
    table.result("It was answered.")
    post_after(6)
    table.order(table.bram, "He knocks [private]and palms the key[/private] twice.")
    writes.withdraw_order(actor=table.player2, order=table.order(table.bram, "He thinks again."))
    table.result("[private=Bram]For him alone.[/private]")
    writes.say(actor=table.player1, scene=table.scene, character=table.isolde, body="Louder!")
    table.result("The gate opens.")
    text, html = bodies(post_after(6)[-1])
    assert "== Bram’s order ==\n\nHe knocks twice.\n\n== Isolde says ==\n\nLouder!" in text
    assert html.index("He knocks twice.") < html.index("Louder!") < html.index("The gate opens.")
    assert not any(words in text + html for words in ("earlier", "palms", "again", "alone"))
    assert "replies to this mail are not read" in text


def test_it_waits_for_an_order_that_was_just_edited(table, post_after):
    order = table.order(table.bram, "He knocks.")
    table.result("The gate opens.", [order])
    assert post_after(4) == []
    writes.edit_post(actor=table.player2, post=order.post, body="He knocks. A slip.")
    assert post_after(2) == []
    writes.edit_post(actor=table.player2, post=order.post, body="He knocks again.")
    [mail] = post_after(6)
    assert "He knocks again." in mail.body
