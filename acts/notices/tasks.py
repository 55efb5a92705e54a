from django.db import transaction

from acts.notices import news, sending
from acts.scenes.models import Post
from kh_site.accounts.models import User
from kh_site.celery import app
from kh_site.lands.models import Land


@app.task
def spread_news(post: int) -> None:
    if found := Post.objects.select_related("scene", "character").filter(pk=post).first():
        news.spread(found)


# The layers below `acts` cannot import the notices, and queue these three by name.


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
