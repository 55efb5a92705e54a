from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.notices.discord import announcing, hosts
from acts.notices.models import Announcement, Webhook, WebhookPolicy
from acts.notices.sending import settle
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.moderation.access import require_administrator
from kh_site.moderation.log import record
from kh_site.web.forms import refused_under
from kh_site.web.versions import check_version, version_of


@transaction.atomic
def connect(
    *, actor: User, land: Land, url: str, sends_prose: bool = True, shown: str | None = None
) -> None:
    """Announce the Land's results from now on. With no `url`, keep the one that it has."""
    require_creator(actor, land)
    _lock_as_shown(land, shown)
    current = Webhook.objects.filter(land=land)
    if (current.filter(url=url) if url else current).update(sends_prose=sends_prose):
        return
    with refused_under("url"):
        hosts.check_webhook_url(url)
    _detach_webhook(land)
    webhook = Webhook.objects.create(land=land, url=url, sends_prose=sends_prose)
    Announcement.objects.filter(post__scene__land=land, webhook__url=url).update(webhook=webhook)
    record(actor=actor, action="connected a Discord channel", land=land)
    send_test(actor=actor, land=land)


@transaction.atomic
def send_test(*, actor: User, land: Land) -> None:
    require_creator(actor, land)
    if webhook := Webhook.objects.filter(land=land).first():
        task = "acts.notices.tasks.greet_on_discord"
        enqueue(task, {"webhook": webhook.pk}, lane=Lane.WEBHOOK, key=webhook.greeting_key)


@transaction.atomic
def disconnect(*, actor: User, land: Land, shown: str | None = None) -> None:
    require_creator(actor, land)
    _lock_as_shown(land, shown)
    if _detach_webhook(land):
        record(actor=actor, action="disconnected the Discord channel", land=land)


@transaction.atomic
def retry_old_messages(*, actor: User, land: Land) -> None:
    require_creator(actor, land)
    for told in Announcement.objects.outdated_in(land):
        announcing.queue(told.post)


@transaction.atomic
def forget_old_message(*, actor: User, told: Announcement) -> None:
    """A Creator has deleted it on Discord by hand."""
    require_creator(actor, told.post.scene.land)
    Announcement.objects.filter(pk=told.pk).update(message_id="", trouble="")
    settle(announcing.warning_key(told.post_id))


@transaction.atomic
def allow_hosts(*, actor: User, names: Iterable[str]) -> None:
    require_administrator(actor)
    with refused_under("hosts"):
        origins = list(dict.fromkeys(map(hosts.read_origin, names)))
    if len(origins) > hosts.MOST_HOSTS:
        raise ValidationError({"hosts": f"List {hosts.MOST_HOSTS} hosts at most."})
    WebhookPolicy.objects.update_or_create(pk=1, defaults={"hosts": origins})
    record(actor=actor, action="changed the hosts that webhooks may call")


def connection_version(webhook: Webhook | None) -> str:
    return version_of(webhook and webhook.pk)


def _lock_as_shown(land: Land, shown: str | None) -> None:
    lock_land(land)
    current = Webhook.objects.filter(land=land).first()
    change = "Another channel was connected" if current else "The channel was disconnected"
    message = f"{change} after you opened this page, so nothing was changed."
    check_version(shown, connection_version(current), message)


def _detach_webhook(land: Land) -> bool:
    """An address is kept only while it has messages, which no other address could take back."""
    was_connected = Webhook.objects.filter(land=land).update(land=None)
    Webhook.objects.filter(land=None, announcements=None).delete()
    return bool(was_connected)
