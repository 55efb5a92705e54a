"""The forms for mail and Discord, sent from a page that has grown old."""

import pytest
from django.urls import reverse

from acts.notices.discord import hosts, writes
from acts.notices.mailing import choose_mail
from acts.notices.models import MailChoice, Webhook
from tests.support.cast import make_user
from tests.support.tab import Tab

FIRST, SECOND = (f"https://discord.com/api/webhooks/{number}/token" for number in (1, 2))


def discord_page(cast):
    writes.connect(actor=cast.creator, land=cast.land, url=FIRST)
    return Tab(cast.creator, reverse("discord", args=[cast.land.slug]))


def test_changing_the_digests_hour_does_not_undo_an_unsubscription(cast):
    tab = Tab(cast.player1, reverse("mail_settings"))
    choose_mail(actor=cast.player1, mode="none")
    tab.submit("Save", digest_hour="6")
    assert MailChoice.objects.values_list("mode", "digest_hour").get() == ("none", 6)


def test_a_new_address_does_not_undo_anothers_choice_to_send_links_only(cast):
    tab = discord_page(cast)
    writes.connect(actor=cast.creator, land=cast.land, url="", sends_prose=False)
    tab.submit("Save", url=SECOND)
    assert Webhook.objects.values_list("url", "sends_prose").get() == (SECOND, False)


@pytest.mark.parametrize("button", ["Save", "Disconnect"])
def test_a_channel_connected_meanwhile_is_not_changed_unawares(cast, button):
    tab = discord_page(cast)
    writes.connect(actor=cast.creator, land=cast.land, url=SECOND)
    assert "Another channel was connected" in tab.submit(button).text
    assert Webhook.objects.get(land=cast.land).url == SECOND
    assert "Another channel" not in tab.submit(button).text


def test_hosts_changed_meanwhile_are_shown_before_they_are_replaced(db):
    host = make_user("host", is_administrator=True)
    tab = Tab(host, reverse("webhook_hosts"))
    writes.allow_hosts(actor=host, names=["one.example"])
    assert "one.example" in tab.submit("Save", hosts="two.example").text
    assert tab.value("hosts") == "two.example"
    tab.submit("Save")
    assert list(hosts.allowed_origins()) == ["https://two.example"]
