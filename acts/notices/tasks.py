from datetime import timedelta

from django.db import transaction

from acts.notices import mailing, news, sending
from acts.notices.discord import announcing
from acts.notices.models import Notice, Webhook
from acts.scenes.models import Post
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.celery import app
from kh_site.lands.models import Land

KEPT_FOR = timedelta(days=180)


@app.task
def spread_news(post: int) -> None:
    if found := Post.objects.select_related("scene", "character").filter(pk=post).first():
        news.update_notices(found)
        announcing.queue(found)


@app.task
def mail_notice(notice: int) -> None:
    mailing.mail_one(notice)


queue_digests = app.task(mailing.queue_digests)


@app.task
def mail_digest(user: int) -> None:
    mailing.mail_digest(user)


@app.task
def announce_on_discord(post: int) -> None:
    if found := Post.objects.select_related("scene__land").filter(pk=post).first():
        announcing.announce(found)


@app.task
def greet_on_discord(webhook: int) -> None:
    if found := Webhook.objects.filter(pk=webhook).first():
        announcing.greet(found)


@app.task
def forget_old_notices() -> None:
    Notice.objects.filter(sent_at__lt=clock.now() - KEPT_FOR).delete()


# Lower layers cannot import the notices, and queue these as `settings.NOTICE_TASKS`.


@app.task
def send_notice(
    to: list[int], title: str, url: str, text: str = "", land: int | None = None, key: str = ""
) -> None:
    with transaction.atomic():
        found = Land.objects.filter(pk=land).first() if land else None
        if found or not land:
            readers = User.objects.filter(pk__in=to)
            sending.notify(to=readers, title=title, url=url, text=text, land=found, key=key)


@app.task
def send_notice_to_creators(
    land: int, title: str, url: str, text: str = "", but: int | None = None, key: str = ""
) -> None:
    with transaction.atomic():
        if found := Land.objects.filter(pk=land).first():
            actor = User.objects.filter(pk=but).first() if but else None
            sending.notify_creators(land=found, title=title, url=url, text=text, but=actor, key=key)


@app.task
def settle_notices(key: str) -> None:
    sending.settle(key)
