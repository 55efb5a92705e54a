"""Keeps a Land's channel in step with its results: posted, mended after an edit, taken back."""

import hashlib
import json
from datetime import timedelta

from django.core.exceptions import ValidationError

from acts.notices.discord import calling
from acts.notices.discord.hosts import check_webhook_url
from acts.notices.discord.message import Message, greeting, result_message
from acts.notices.models import Announcement, Webhook
from acts.notices.sending import held_until
from acts.scenes.models import Post
from kh_site import clock
from kh_site.jobs.outbox import GiveUp, Lane, Later, Setback, enqueue

#: While one worker calls, no other may: longer than a call can take.
CALLING = timedelta(seconds=3 * calling.TIMEOUT_SECONDS)
TOO_MANY = 429


def queue(post: Post) -> None:
    if _webhook_for(post):
        enqueue("acts.notices.tasks.announce_on_discord", {"post": post.pk}, lane=Lane.WEBHOOK)


def announce(post: Post) -> None:
    if (webhook := _webhook_for(post)) is None:
        return
    told = Announcement.objects.filter(post=post).first()
    message = result_message(post, with_prose=webhook.sends_prose)
    if message is None:
        if told:
            _take_back(webhook, told)
        return
    if told and told.digest == _digest(message):
        return
    until = held_until(post)
    if until:
        # An edit may have made the old words secret, and the new ones must wait their turn.
        if told and (bare := result_message(post, with_prose=False)):
            _mend(webhook, told, bare)
        raise Later(until)
    if told:
        _mend(webhook, told, message)
    else:
        answer = _call(webhook, "POST", message)
        Announcement.objects.create(
            post=post, webhook=webhook, message_id=answer.message_id, digest=_digest(message)
        )


def greet(webhook: Webhook) -> None:
    _call(webhook, "POST", greeting(webhook.land))


def _webhook_for(post: Post) -> Webhook | None:
    if post.kind != Post.Kind.RESULT:
        return None
    return Webhook.objects.filter(land=post.scene.land_id, connected_at__lte=post.posted_at).first()


def _mend(webhook: Webhook, told: Announcement, message: Message) -> None:
    if told.message_id and told.digest != _digest(message):
        _call(webhook, "PATCH", message, told.message_id)
        told.digest = _digest(message)
        told.save(update_fields=["digest"])


def _take_back(webhook: Webhook, told: Announcement) -> None:
    if told.message_id:
        _call(webhook, "DELETE", None, told.message_id)
    told.delete()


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
        _check(answer, is_about_old_message=bool(message_id))
    except Setback as trouble:
        row.update(trouble=str(trouble))
        raise
    finally:
        rests_until = clock.now() + rest
        row.update(rests_until=rests_until)
    if answer.status == TOO_MANY:
        raise Later(rests_until)
    row.update(trouble="", answered_at=clock.now())
    return answer


def _check(answer: calling.Answer, *, is_about_old_message: bool) -> None:
    status = answer.status
    # Someone on Discord may have deleted the old message, which is their right.
    if 200 <= status < 300 or status == TOO_MANY or (status == 404 and is_about_old_message):
        return
    if status >= 500:
        raise Setback(f"The webhook’s server failed (code {status}).")
    if status < 400:
        raise GiveUp(
            f"The webhook answered with a redirect (code {status}), which is not followed."
        )
    if status in (401, 404):
        raise GiveUp("The webhook no longer exists. Make a new one, and connect that.")
    raise GiveUp(f"The webhook refused the message (code {status}).")


def _digest(message: Message) -> str:
    return hashlib.sha256(json.dumps(message).encode()).hexdigest()
