"""Posts a Land's results to its channel, and edits or deletes them there."""

import hashlib
import json
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from acts.notices.discord import calling
from acts.notices.discord.hosts import check_webhook_url
from acts.notices.discord.message import Message, greeting, result_message
from acts.notices.models import Announcement, Webhook
from acts.notices.sending import held_until, notify_creators, settle
from acts.scenes.models import Post
from kh_site import clock
from kh_site.jobs.outbox import GiveUp, Lane, Later, RetryableError, enqueue

#: While one worker calls, no other may: longer than a call can take.
CALLING = timedelta(seconds=3 * calling.TIMEOUT_SECONDS)
TOO_MANY = 429
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, ARCHIVED_THREAD = 10003, 10008, 50083
GONE = "The webhook no longer exists. Make a new one, and connect that."
#: By Discord's own codes.
CAUSES = {
    UNKNOWN_CHANNEL: "The webhook’s channel or thread no longer exists.",
    10015: GONE,
    50027: GONE,
    ARCHIVED_THREAD: "The thread is archived. Open it again on Discord.",
    160005: "The thread is locked. Unlock it on Discord.",
    220001: "That is a forum channel. Add ?thread_id= and a thread’s id to the address.",
}


def queue(post: Post) -> None:
    if post.kind == Post.Kind.RESULT and _webhook_for(post):
        enqueue("acts.notices.tasks.announce_on_discord", {"post": post.pk}, lane=Lane.WEBHOOK)


def announce(post: Post) -> None:
    if (webhook := _webhook_for(post)) is None:
        return
    told = Announcement.objects.filter(post=post).first()
    message = result_message(post, with_prose=webhook.sends_prose)
    if message is None:
        if told:
            _change(told, None)
        return
    if told and told.digest == _digest(message):
        _change(told, message)
        return
    until = held_until(post)
    if told and (until or webhook.land_id is None):
        # The old words may now be secret. The new ones must wait, and never go to a former channel.
        message = result_message(post, with_prose=False)
    if told:
        _change(told, message)
    if until:
        raise Later(until)
    if message and not told:
        answer = _call(webhook, "POST", message)
        Announcement.objects.create(
            post=post, webhook=webhook, message_id=answer.message_id, digest=_digest(message)
        )


def greet(webhook: Webhook) -> None:
    if webhook.land:
        _call(webhook, "POST", greeting(webhook.land))


def _webhook_for(post: Post) -> Webhook | None:
    """The one that announced it, or else the Land's own if the post is newer than that."""
    own = Webhook.objects.filter(land=post.scene.land_id, connected_at__lte=post.posted_at)
    return Webhook.objects.filter(announcements__post=post).first() or own.first()


def _change(told: Announcement, message: Message | None) -> None:
    """Edit an old message, or with None delete it. If that fails, the Creators are warned."""
    row = Announcement.objects.filter(pk=told.pk)
    try:
        if told.message_id and not (message and told.digest == _digest(message)):
            _call(told.webhook, "PATCH" if message else "DELETE", message, told.message_id)
    except RetryableError as trouble:
        with transaction.atomic():
            row.update(trouble=str(trouble))
            if not told.trouble:
                _warn_creators(told.post)
        raise
    if message:
        row.update(digest=_digest(message), trouble="")
    else:
        row.delete()
        Webhook.objects.filter(land=None, announcements=None).delete()
    settle(warning_key(told.post_id))


def warning_key(post_id: int) -> str:
    return f"discord:{post_id}"


def _warn_creators(post: Post) -> None:
    land = post.scene.land
    title = f"Discord still shows a result of “{post.scene}” that was changed or taken back"
    url = reverse("discord", args=[land.slug])
    notify_creators(land=land, title=title, url=url, key=warning_key(post.pk))


def _call(
    webhook: Webhook, method: str, message: Message | None, message_id: str = ""
) -> calling.Answer:
    row, now = Webhook.objects.filter(pk=webhook.pk), clock.now()
    if webhook.rests_until > now:
        raise Later(webhook.rests_until)
    # If another worker has called since we read the row, what we mean to say may be said.
    if not row.filter(rests_until=webhook.rests_until).update(rests_until=now + CALLING):
        raise Later(now + calling.LEAST_GAP)
    rest = calling.LEAST_GAP
    try:
        try:
            check_webhook_url(webhook.url)
        except ValidationError as refusal:
            raise GiveUp(refusal.messages[0]) from None
        answer = calling.call(method, webhook.url, message, message_id)
        rest = answer.rest
        _check(answer, is_change=bool(message_id))
    except RetryableError as trouble:
        row.update(trouble=str(trouble))
        raise
    finally:
        rests_until = clock.now() + rest
        row.update(rests_until=rests_until)
    if answer.status == TOO_MANY:
        raise Later(rests_until)
    row.update(trouble="", answered_at=clock.now())
    return answer


def _check(answer: calling.Answer, *, is_change: bool) -> None:
    status = answer.status
    # Someone on Discord may have deleted the old message or its channel, which is their right.
    is_gone = is_change and answer.code in (UNKNOWN_MESSAGE, UNKNOWN_CHANNEL)
    if 200 <= status < 300 or status == TOO_MANY or is_gone:
        return
    if answer.code in CAUSES:
        raise (RetryableError if answer.code == ARCHIVED_THREAD else GiveUp)(CAUSES[answer.code])
    if status >= 500:
        raise RetryableError(f"The webhook’s server failed (code {status}).")
    if status < 400:
        raise GiveUp(
            f"The webhook answered with a redirect (code {status}), which is not followed."
        )
    if status in (401, 404):
        raise GiveUp(GONE)
    detail = f", Discord’s {answer.code}" if answer.code else ""
    raise GiveUp(f"The webhook refused the message (code {status}{detail}).")


def _digest(message: Message) -> str:
    return hashlib.sha256(json.dumps(message).encode()).hexdigest()
