"""Each runs twice: on Redis with a Celery worker and beat, and inside `kh serve` alone."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from acts.notices.discord.writes import allow_hosts, connect
from acts.notices.mailing import choose_mail
from acts.notices.models import Notice
from acts.scenes.writes import edit_post, retract_result
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.outbox import enqueue
from kh_site.lands.writes import remove_member
from tests.support.cast import make_cast, make_user
from tests.support.discord import DiscordStandIn
from tests.support.servers import words_of
from tests.support.site import KH


def test_play_goes_on_through_an_outage_and_the_mail_follows(machinery):
    cast, smtp, redis = make_cast(), machinery.smtp, machinery.redis
    machinery.start(web=True)
    machinery.settle(minutes=6)
    smtp.stop()
    if redis:
        redis.stop()

    player = machinery.sign_in(cast.player1).get(cast.scene.get_absolute_url())
    assert "I cut the rope." in player.submit("Send order", body="I cut the rope.").text
    assert [player.get(path).status for path in ("/", "/inbox/")] == [200, 200]
    visitor = machinery.site.tab("/accounts/password/reset/")
    form = {"csrfmiddlewaretoken": visitor.value("csrfmiddlewaretoken")}
    assert visitor.send("post", visitor.url, form | {"email": cast.player2.email}).status == 200

    if redis:
        machinery.travel(minutes=6)
        assert '"queue": "stalled"' in player.get("/healthz").html
        redis.start()
    machinery.settle(minutes=6)
    machinery.settle(minutes=6)
    assert Job.objects.troubled().filter(lane=Lane.MAIL).count() == 2
    assert smtp.to(cast.creator) == []

    smtp.start()
    machinery.settle(minutes=16)
    [order] = smtp.to(cast.creator)
    assert "I cut the rope." in words_of(order)
    assert re.fullmatch(r"<http://\S+/unsubscribe/[\w-]+/>", order["List-Unsubscribe"].strip())
    key = re.search(r"/reset/key/([\w-]+)/", words_of(smtp.to(cast.player2)[-1]))[1]
    assert key not in machinery.logs + str(list(Job.objects.values()))
    assert player.get("/healthz").status == 200


def test_a_killed_worker_loses_nothing_and_a_hopeless_job_blocks_no_other(machinery):
    cast, smtp = make_cast(), machinery.smtp
    choose_mail(actor=cast.player2, mode="none")
    enqueue("tests.kh_site.jobs.tasks.fail", lane=Lane.MAIL)
    machinery.start()
    machinery.settle()
    smtp.hangs = True
    machinery.travel(minutes=6)
    machinery.wait_until(lambda: smtp.is_holding, "the worker to be in the middle of a mail")
    machinery.kill()
    assert Job.objects.get(task__endswith="mail_notice").lease
    assert smtp.messages == []

    smtp.hangs = False
    machinery.travel(minutes=2)
    machinery.start()
    machinery.settle()
    [message] = smtp.messages
    assert "The gate is shut." in words_of(message)
    assert Job.objects.get(lane=Lane.MAIL, task__endswith="fail").attempts > 1


def test_a_digest_goes_once_a_day_across_a_change_of_the_clocks_and_a_restart(machinery):
    # In London on 26 October 2031, the hour from one o'clock comes twice.
    london, saturday = ZoneInfo("Europe/London"), datetime(2031, 10, 25, tzinfo=UTC)
    machinery.travel(to=saturday - timedelta(minutes=50))
    cast, sent = make_cast(), []
    User.objects.filter(pk=cast.player1.pk).update(time_zone="Europe/London")
    choose_mail(actor=cast.player1, mode="daily", digest_hour=1)
    machinery.start()
    machinery.settle()
    for step, hours in enumerate([-0.2, 0.2, 23.8, 24.2, 24.6, 25.2, 47.8, 48.2, 49.2, 49.6]):
        cast.result(f"There is always news, such as number {step}.")
        if hours == 24.6:
            machinery.kill()
            machinery.travel(minutes=2)
            machinery.start()
        machinery.settle(to=saturday + timedelta(hours=hours))
        while len(sent) < len(machinery.smtp.to(cast.player1)):
            sent.append(f"{clock.now().astimezone(london):%a %H %Z}")
    assert sent == ["Sat 01 BST", "Sun 01 BST", "Mon 01 GMT"]
    everything = " ".join(
        m.get_body("plain").get_content() for m in machinery.smtp.to(cast.player1)
    )
    assert re.findall(r"number (\d)", everything) == list("012345678")


def test_nothing_that_leaves_holds_a_word_its_reader_may_not_see(machinery):
    cast, smtp = make_cast(), machinery.smtp
    with DiscordStandIn() as discord:
        allow_hosts(actor=make_user("admin", is_administrator=True), names=[discord.origin])
        connect(actor=cast.creator, land=cast.land, url=discord.url)
        machinery.start()
        machinery.settle(minutes=6)
        cast.result("zzopen [private=Isolde]zzisolde[/private] [private=Bram]zzbram[/private]")
        cast.private_scene(cast.bram, title="zzcrypt", body="zzdark")
        slip = cast.result("Hush. [private=Isolde]zzslip[/private]")
        regret = cast.result("zzregret")
        machinery.settle()
        assert Notice.objects.filter(user=cast.player2, awaits_mail=True).count() == 4

        edit_post(actor=cast.creator, post=slip, body="Hush. [private]zzslip[/private]")
        retract_result(actor=cast.creator, result=regret)
        remove_member(actor=cast.creator, membership=cast.player2.memberships.get())
        for _ in range(2):
            machinery.settle(minutes=6)

    def markers(texts):
        return set(re.findall("zz(?:open|isolde|bram|crypt|dark|slip|regret)", " ".join(texts)))

    assert markers(map(words_of, smtp.to(cast.player1))) == {"zzopen", "zzisolde"}
    assert markers(map(words_of, smtp.to(cast.player2))) == set()
    assert markers(call.text for call in discord.calls) == {"zzopen"}


def test_a_commit_wakes_the_jobs_without_waiting_for_a_tick(machinery):
    cast = make_cast()
    machinery.site.environment["TICK_SECONDS"] = "3600"
    machinery.celery = [*KH, "celery"]
    machinery.start(web=True)
    player = machinery.sign_in(cast.player1).get(cast.scene.get_absolute_url())
    player.submit("Send order", body="I knock.")
    machinery.wait_until(cast.creator.notices.exists, "the Creator's notice")
