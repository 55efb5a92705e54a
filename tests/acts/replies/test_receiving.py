from datetime import timedelta

import pytest

from acts.notices import mailing
from acts.notices.models import Notice
from acts.notices.reply_addresses import MARKER
from acts.replies.message import read_mail
from acts.replies.receiving import UNPROVEN_A_DAY, receive
from acts.scenes import writes
from characters.sheets.writes import create_character, hand_over_character
from kh_site.drafts.models import Draft
from kh_site.lands.writes import remove_member
from tests.support.jobs import run_jobs
from tests.support.mail_programs import part_of, received, reply
from tests.support.tab import Tab

SECRET = "The abbot has the clapper under his bed."


@pytest.fixture
def last_mail(cast, mailbox, settings):
    settings.REPLY_ADDRESS = "play@example.com"
    run_jobs()
    Notice.objects.all().delete()

    def last(user=cast.player1):
        run_jobs()
        run_jobs(after=timedelta(minutes=6))
        return received([one for one in mailbox if one.to == [user.email]][-1])

    return last


@pytest.fixture
def result(cast, last_mail):
    cast.result(f"The gate shakes.\n\n[private=Isolde]{SECRET}[/private]")
    return last_mail()


def send(*args, **options):
    return receive(read_mail(reply(*args, **options)))


def orders(cast):
    return [order.post.source() for order in cast.scene.orders.all()]


def drafts(user):
    return [draft.text for draft in Draft.objects.unsent_by(user)]


def test_a_reply_is_an_order_and_a_copy_of_it_is_nothing(cast, result):
    assert part_of(result, "plain").startswith(MARKER)
    assert "Reply to send Isolde’s order" in part_of(result, "html")
    raw = reply(result, "She holds it shut.", From="Ann <PLAYER1@example.com>")
    assert receive(read_mail(raw)) == "Posted."
    cast.result(orders=cast.scene.orders.all())
    assert "received before" in receive(read_mail(raw))
    assert (orders(cast), drafts(cast.player1)) == (["She holds it shut."], [])


def test_each_reader_has_a_key_for_each_scene(cast, result, last_mail):
    other = last_mail(cast.player2)["Reply-To"]
    cast.result("Again.")
    assert last_mail()["Reply-To"] == result["Reply-To"] != other
    cast.private_scene(cast.isolde)
    assert last_mail()["Reply-To"] not in (result["Reply-To"], other)


def test_a_mail_takes_no_reply_where_one_could_mean_several_things(cast, last_mail):
    cast.order(cast.bram)
    second = create_character(actor=cast.creator, land=cast.land, name="Odo", player=cast.player1)
    writes.move_in(actor=cast.creator, scene=cast.scene, character=second)
    cast.result()
    for mail in (last_mail(), last_mail(cast.creator)):
        assert mail["Reply-To"] is None
        assert "replies to this mail are not read" in part_of(mail, "plain")


def test_a_reply_in_a_thread_is_a_post_there(cast, last_mail):
    thread = writes.open_private_thread(actor=cast.player1, land=cast.land, title="A", body="B?")
    assert send(last_mail(cast.creator), "Yes.") == "Posted."
    assert thread.posts.latest("pk").source() == "Yes."


def test_a_digest_gives_an_address_for_each_scene(cast, last_mail):
    mailing.choose_mail(actor=cast.player1, mode="daily")
    cast.result()
    run_jobs()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.conf.settings.NOTICE_GRACE_SECONDS", 0)
        mailing.mail_digest(cast.player1.pk)
    digest = last_mail()
    address = part_of(digest, "plain").partition("write to ")[2].split()[0]
    raw = f"From: player1@example.com\nTo: {address}\n\nShe runs.".encode()
    assert (receive(read_mail(raw)), orders(cast)) == ("Posted.", ["She runs."])
    assert "Not posted" in send(digest, "She hides.")
    assert "She hides." in drafts(cast.player1)[0]


def removed(cast):
    remove_member(actor=cast.creator, membership=cast.player1.memberships.get())


def handed_over(cast):
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)


def closed(cast):
    writes.close_scene(actor=cast.creator, scene=cast.scene)


@pytest.mark.parametrize(
    ("change", "words", "headers", "cause"),
    [
        (removed, "Go.", {}, "can no longer write there|None of your"),
        (handed_over, "Go.", {}, "None of your Characters"),
        (closed, "Go.", {}, "has been closed"),
        (lambda cast: cast.result("It falls."), "Go.", {}, "A newer result"),
        (None, "[private=Brm]Go.[/private]", {}, "Did you mean Bram"),
        (None, "Go.", {"From": "ann@work.example"}, "not your account’s"),
        (None, "Go.", {"Authentication_Results": "mx; dmarc=fail"}, "may not be from you"),
        (None, "Go.", {"To": "play@example.com"}, "where it belongs"),
        (None, f"She thinks: {SECRET}", {}, "repeats words of a private passage"),
    ],
)
def test_what_is_refused_is_a_draft_and_its_writer_is_told_why(
    cast, result, mailbox, change, words, headers, cause
):
    if change:
        change(cast)
    mailing.choose_mail(actor=cast.player1, mode="daily")
    mailbox.clear()
    assert "Not posted" in send(result, words, **headers)
    run_jobs()
    [answer] = mailbox
    assert (answer.to, orders(cast)) == ([cast.player1.email], [])
    assert any(one in answer.body for one in cause.split("|"))
    [draft] = drafts(cast.player1)
    assert draft.endswith(words)
    assert words in Tab(cast.player1, "/drafts/").text


def test_a_scene_that_has_been_opened_since_stops_a_reply(cast, last_mail):
    crypt = cast.private_scene(cast.isolde)
    mail = last_mail()
    writes.revise_scene(actor=cast.creator, scene=crypt, title="The Crypt", is_private=False)
    assert "Not posted" in send(mail, "I confess.")


def test_a_draft_that_may_quote_secrets_cannot_be_sent_unread(cast, result):
    unmarked = reply(result, "Go.", forms=["plain"]).replace(b"## Reply above this line ##", b"")
    assert "Not posted" in receive(read_mail(unmarked))
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    assert SECRET in tab.value("body")
    assert "looks like a try at a private passage" in tab.submit("Send order").text
    assert orders(cast) == []


def test_automatic_mail_and_strangers_get_no_answer(cast, result, mailbox):
    mailbox.clear()
    assert "automatically" in send(result, "Away.", Auto_Submitted="auto-replied")
    assert "no member" in send(result, "Buy.", From="a@spam.example", To="play@example.com")
    run_jobs()
    assert (mailbox, orders(cast), drafts(cast.player1)) == ([], [], [])


def test_mail_in_a_members_name_cannot_flood_them(cast, result):
    for count in range(UNPROVEN_A_DAY + 2):
        send(result, f"Spam number {count}.", To="play@example.com")
    assert len(drafts(cast.player1)) == UNPROVEN_A_DAY
    assert send(result, "She jumps.") == "Posted."
