"""Sends a notice to a device. A locked screen shows it, so it names the Land and nothing in it."""

import json
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings

from acts.notices.models import Notice
from acts.notices.sending import grace, held_until
from acts.push.encrypting import encrypt
from acts.push.models import Device, Topic
from acts.push.services import service_at
from acts.push.signing import authorization
from kh_site import clock, outbound
from kh_site.jobs.outbox import GiveUp, Lane, Later, RetryableError, enqueue
from kh_site.lands.viewer import Viewer

TOPICS: dict[str, Topic] = {Notice.Kind.RESULT: Topic.RESULTS, Notice.Kind.REMINDER: Topic.NUDGES}
TITLES = {
    Topic.RESULTS: "A result is waiting",
    Topic.NUDGES: "Your table is waiting for you",
    Topic.OTHERS: "You have a notice",
}
#: How long a service keeps it for a device that is off. It is not sent later than this either.
WORTH_FOR = timedelta(days=2)
TIMEOUT_SECONDS = 10
GONE, TOO_MANY = (404, 410), 429


def queue_pushes(notices: Sequence[Notice]) -> None:
    """Called with each batch of new notices, in their transaction."""
    for device in Device.objects.filter(user__in=[notice.user_id for notice in notices]):
        for notice in notices:
            if notice.user_id == device.user_id and _topic_of(notice) in device.wants:
                arguments = {"device": device.pk, "notice": notice.pk}
                delay = grace() if notice.post_id else timedelta()
                enqueue("acts.push.tasks.push_notice", arguments, lane=Lane.WEBHOOK, delay=delay)


def push_notice(device_id: int, notice_id: int) -> None:
    """Whether it is still theirs to see, and still news, is judged as it leaves."""
    device = Device.objects.filter(pk=device_id, user__is_active=True).first()
    if device is None:
        return
    notices = Notice.objects.visible_to(Viewer(device.user)).unread()
    notice = notices.filter(pk=notice_id, sent_at__gt=clock.now() - WORTH_FOR).first()
    if notice is None or _topic_of(notice) not in device.wants:
        return
    if notice.post and (until := held_until(notice.post)):
        raise Later(until)
    land = notice.land.name if notice.land else "Kingdoms and Honor"
    push(device, TITLES[_topic_of(notice)], land, notice.get_absolute_url())


def push(device: Device, title: str, body: str, path: str) -> None:
    # Safari shows this form with no service worker, and other browsers hand it to ours.
    shown = {"title": title, "body": body, "navigate": settings.SITE_URL + path, "tag": path}
    payload = json.dumps({"web_push": 8030, "notification": shown}).encode()
    try:
        target = service_at(device.endpoint)
    except outbound.FetchError as error:
        raise GiveUp(str(error)) from None
    headers = {
        "Authorization": authorization(target),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(int(WORTH_FOR.total_seconds())),
    }
    try:
        answer = outbound.request(
            "POST",
            device.endpoint,
            headers=headers,
            body=encrypt(payload, device.p256dh, device.auth),
            seconds=TIMEOUT_SECONDS,
            most_bytes=20_000,
        )
    except outbound.FetchError as error:
        raise RetryableError(str(error)) from None
    _handle_answer(answer, device, target.host)


def _handle_answer(answer: outbound.Response, device: Device, host: str) -> None:
    status, wait = answer.status, answer.headers.get("Retry-After", "")
    if status in GONE:
        device.delete()
    elif status == TOO_MANY or status >= 500:
        if wait.isascii() and wait.isdigit() and len(wait) < 6:
            raise Later(clock.now() + timedelta(seconds=max(1, int(wait))))
        raise RetryableError(f"The push service at {host} is busy or down (code {status}).")
    elif not 200 <= status < 300:
        raise GiveUp(f"The push service at {host} refused the push (code {status}).")


def _topic_of(notice: Notice) -> Topic:
    return TOPICS.get(notice.kind, Topic.OTHERS)
