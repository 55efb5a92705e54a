import pytest
from django.core.exceptions import ValidationError

from acts.notices.discord.hosts import check_webhook_url
from acts.notices.discord.writes import allow_hosts, connect, disconnect
from acts.notices.models import Webhook
from acts.scenes import writes
from kh_site.jobs.models import Job, Lane
from kh_site.lands.models import Land
from tests.support.cast import make_user
from tests.support.discord import DiscordStandIn
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def admin(db):
    return make_user("admin", is_administrator=True)


@pytest.fixture
def wait(travel):
    def minutes(count):
        run_jobs(may_fail=True)
        travel(minutes=count)
        run_jobs(may_fail=True)

    return minutes


@pytest.fixture
def discord(cast, admin, wait):
    with DiscordStandIn() as stand_in:
        allow_hosts(actor=admin, names=[stand_in.origin])
        connect(actor=cast.creator, land=cast.land, url=stand_in.url)
        wait(6)
        assert ["Saltmere is connected" in call.text for call in stand_in.calls] == [True]
        stand_in.calls.clear()
        stand_in.webhooks["1"].clear()
        yield stand_in


def description(call):
    return call.json["embeds"][0]["description"]


@pytest.mark.parametrize("is_public", [True, False])
def test_only_what_the_whole_land_may_read_is_announced(cast, discord, wait, is_public):
    Land.objects.update(is_public=is_public)
    cast.order(cast.isolde)
    cast.result("[private=Isolde]zzhers[/private]")
    cast.private_scene(cast.isolde, cast.bram)
    cast.result("Dawn. [spoiler]zzfolded[/spoiler]\n\n[private=Isolde, Bram]zzboth[/private]")
    wait(4)
    assert discord.calls == []
    wait(2)
    wait(2)
    assert [description(call) for call in discord.calls] == [r"Dawn. \[Spoiler\]"]


def test_nobody_is_pinged_and_text_stays_text(cast, discord, wait):
    cast.result("`@everyone <@123> ||x||`")
    wait(6)
    [call] = discord.calls
    assert call.json["allowed_mentions"] == {"parse": []}
    assert description(call) == "@\u200beveryone \\<@\u200b123\\> \\|\\|x\\|\\|"


def test_a_long_result_is_cut_to_fit_and_links_to_the_rest(cast, discord, wait):
    result = cast.result("🐈 prowls " * 2000)
    wait(6)
    text = description(discord.calls[0])
    assert 4000 < len(text.encode("utf-16-le")) // 2 <= 4096
    assert text.endswith(f"{result.get_absolute_url()})")


def test_a_land_may_send_links_alone(cast, discord, wait):
    connect(actor=cast.creator, land=cast.land, url="", sends_prose=False)
    cast.result("zzprose")
    wait(6)
    assert ["zzprose" in call.text for call in discord.calls] == [False]


def test_calls_are_spaced_and_a_rate_limit_is_obeyed(cast, discord, wait):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "600"}
    discord.answers += [(429, {}, {"retry_after": 600.5}), (200, spent, {})]
    for word in ("One", "Two", "Three"):
        cast.result(word)
    counts = []
    for minutes in (6, 9, 2, 9, 2, 0.1):
        wait(minutes)
        counts.append(len(discord.calls))
    assert counts == [1, 1, 2, 2, 3, 4]
    assert [description(call) for call in discord.calls] == ["One", "One", "Two", "Three"]


def test_an_edit_is_followed_and_a_retraction_takes_the_message_back(cast, discord, wait):
    result = cast.result("Dawn. zzslip")
    wait(6)
    wait(1)
    for body in ("Dawn. [private]zzslip[/private]", "Dawn. [private]zzother[/private]"):
        writes.edit_post(actor=cast.creator, post=result, body=body)
        wait(6)
        wait(1)
    writes.retract_result(actor=cast.creator, result=result)
    wait(0)
    assert [(call.method, call.json and description(call)) for call in discord.calls] == [
        ("POST", "Dawn. zzslip"),
        ("PATCH", "A new result is waiting."),
        ("PATCH", "Dawn."),
        ("DELETE", None),
    ]
    assert discord.calls[-1].path.endswith("/messages/1001")
    assert discord.channel() == []


def test_a_scene_that_is_made_private_takes_its_messages_back(cast, discord, wait):
    cast.result("Dawn.")
    wait(6)
    wait(1)
    writes.revise_scene(actor=cast.creator, scene=cast.scene, title="Hushed", is_private=True)
    wait(1)
    assert [call.method for call in discord.calls] == ["POST", "DELETE"]


@pytest.fixture
def announced(cast, discord, wait):
    result = cast.result("Dawn. zzslip")
    wait(6)
    wait(1)
    assert discord.channel() == ["Dawn. zzslip"]
    return result


def settings_page(cast):
    return Tab(cast.creator, "/desk/lands/saltmere/discord/")


def warnings(cast):
    return cast.creator.notices.unread().filter(title__startswith="Discord still shows").count()


def test_a_message_that_was_deleted_on_discord_is_no_trouble(cast, discord, announced, wait):
    discord.webhooks["1"].clear()
    writes.retract_result(actor=cast.creator, result=announced)
    wait(1)
    assert (discord.calls[-1].method, warnings(cast)) == ("DELETE", 0)
    assert "Working" in settings_page(cast).text


def test_a_message_that_cannot_be_taken_back_is_named_until_it_is_gone(
    cast, discord, announced, wait
):
    del discord.webhooks["1"]
    writes.retract_result(actor=cast.creator, result=announced)
    wait(1)
    connect(actor=cast.creator, land=cast.land, url=discord.other_url)
    wait(1)
    page = settings_page(cast)
    assert all(words in page.text for words in ("Working", "Still on Discord", "no longer exists"))
    assert warnings(cast) == 1
    assert "Still on Discord" not in page.submit("I have deleted it").text
    assert warnings(cast) == 0


def test_an_archived_thread_is_named_and_tried_again(cast, discord, announced, wait):
    discord.is_archived = True
    writes.edit_post(actor=cast.creator, post=announced, body="Dawn. [private]zzslip[/private]")
    wait(1)
    assert "The thread is archived" in settings_page(cast).text
    assert warnings(cast) == 1
    discord.is_archived = False
    settings_page(cast).submit("Try again")
    wait(20)
    wait(1)
    assert (discord.channel(), warnings(cast)) == (["Dawn."], 0)
    assert "Still on Discord" not in settings_page(cast).text


def test_a_forum_channel_needs_its_thread_named(cast, discord, wait):
    discord.is_forum = True
    settings_page(cast).submit("Send a test")
    wait(1)
    assert "That is a forum channel. Add ?thread_id=" in settings_page(cast).text
    connect(actor=cast.creator, land=cast.land, url=f"{discord.url}?thread_id=7")
    result = cast.result("Dawn.")
    wait(6)
    wait(1)
    assert "Dawn." in discord.channel()
    writes.retract_result(actor=cast.creator, result=result)
    wait(1)
    assert "Dawn." not in discord.channel()


@pytest.mark.parametrize("is_replaced", [True, False])
def test_a_former_address_gets_no_new_words_and_still_gives_back_its_own(
    cast, discord, announced, wait, is_replaced
):
    if is_replaced:
        connect(actor=cast.creator, land=cast.land, url=discord.other_url)
    else:
        disconnect(actor=cast.creator, land=cast.land)
    writes.edit_post(actor=cast.creator, post=announced, body="Dusk. [private]zzslip[/private]")
    wait(6)
    wait(1)
    assert discord.channel() == ["A new result is waiting."]
    writes.retract_result(actor=cast.creator, result=announced)
    wait(1)
    assert discord.channel() == []
    assert not Webhook.objects.filter(url=discord.url).exists()
    assert "Dusk" not in "".join(call.text for call in discord.calls)


def test_the_same_address_connected_again_follows_edits(cast, discord, announced, wait):
    disconnect(actor=cast.creator, land=cast.land)
    connect(actor=cast.creator, land=cast.land, url=discord.url)
    writes.edit_post(actor=cast.creator, post=announced, body="Dusk.")
    wait(6)
    wait(1)
    assert "Dusk." in discord.channel()


def test_a_warning_ends_when_the_result_is_open_again(cast, discord, announced, wait):
    discord.is_archived = True
    for is_private, count in [(True, 1), (False, 0)]:
        writes.revise_scene(
            actor=cast.creator, scene=cast.scene, title=cast.scene.title, is_private=is_private
        )
        wait(1)
        assert warnings(cast) == count


def test_a_link_keeps_its_signs_and_smuggles_no_markup(cast, discord, wait):
    cast.result("See https://example.org/Tide_mill#History, a_b and `https://a.example/[x](y)`")
    wait(6)
    assert discord.channel() == [
        r"See https://example.org/Tide_mill#History, a\_b and https://a.example/%5Bx%5D(y)"
    ]


def test_a_redirect_is_not_followed_and_the_creator_is_shown_why(cast, discord, wait):
    discord.answers.append((307, {"Location": f"{discord.origin}/elsewhere"}, {}))
    cast.result()
    wait(6)
    wait(60)
    assert len(discord.calls) == 1
    page = Tab(cast.creator, "/desk/lands/saltmere/discord/")
    assert "redirect (code 307)" in page.text
    assert "zzhooktoken" not in page.html + Job.objects.failed().get().error


def test_a_failing_server_is_tried_again(cast, discord, wait):
    discord.answers.append((502, {}, "Bad gateway"))
    cast.result()
    wait(6)
    wait(1)
    assert len(discord.calls) == 2
    assert Webhook.objects.get().trouble == ""


@pytest.mark.parametrize("change", ["disallowed", "disconnected"])
def test_a_queued_call_is_dropped_if_its_leave_is_gone(cast, admin, discord, wait, change):
    cast.result()
    wait(1)
    if change == "disallowed":
        allow_hosts(actor=admin, names=[])
    else:
        disconnect(actor=cast.creator, land=cast.land)
    wait(6)
    assert discord.calls == []
    assert not Job.objects.pending().filter(lane=Lane.WEBHOOK).exists()


@pytest.mark.parametrize(
    "url",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com:8443/api/webhooks/1/a",
        "https://discord.com.example.invalid/api/webhooks/1/a",
        "https://discord.com@example.invalid/api/webhooks/1/a",
        "https://example.invalid\\@discord.com/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/../../users",
        "https://discord.com/channels/1/2",
        "",
    ],
)
def test_by_default_only_discords_webhooks_pass_the_check(db, url):
    check_webhook_url("https://Discord.com/api/webhooks/12/a-B_c?thread_id=3")
    with pytest.raises(ValidationError):
        check_webhook_url(url)


def test_a_creator_connects_once_the_administrator_allows_the_host(cast, admin):
    with DiscordStandIn() as stand_in:
        page = Tab(cast.creator, "/desk/lands/saltmere/discord/")
        assert "does not allow" in page.submit("Connect", url=stand_in.url).text
        hosts = Tab(admin, "/administration/webhooks/")
        assert "is not a host" in hosts.submit("Save", hosts="*.example.invalid").text
        hosts.submit("Save", hosts=f"\r\n{stand_in.origin}/\r\n")
        page.submit("Connect")
        run_jobs()
        assert "Working" in page.get(page.url).text
        page.submit("Disconnect")
        assert not Webhook.objects.exists()
