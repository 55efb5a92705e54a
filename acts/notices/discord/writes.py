from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.notices.discord import hosts
from acts.notices.models import Webhook, WebhookPolicy
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.moderation.access import require_administrator
from kh_site.moderation.log import record


@transaction.atomic
def connect(*, actor: User, land: Land, url: str, sends_prose: bool = True) -> None:
    """Announce the Land's results from now on. With no `url`, keep the one that it has."""
    require_creator(actor, land)
    Land.objects.select_for_update(no_key=True).get(pk=land.pk)
    current = Webhook.objects.filter(land=land)
    if (current.filter(url=url) if url else current).update(sends_prose=sends_prose):
        return
    try:
        hosts.check_webhook_url(url)
    except ValidationError as refusal:
        raise ValidationError({"url": refusal.messages}) from None
    current.delete()
    Webhook.objects.create(land=land, url=url, sends_prose=sends_prose)
    record(actor=actor, action="connected a Discord channel", land=land)
    send_test(actor=actor, land=land)


@transaction.atomic
def send_test(*, actor: User, land: Land) -> None:
    require_creator(actor, land)
    if webhook := Webhook.objects.filter(land=land).first():
        task = "acts.notices.tasks.greet_on_discord"
        enqueue(task, {"webhook": webhook.pk}, lane=Lane.WEBHOOK, key=webhook.greeting_key)


@transaction.atomic
def disconnect(*, actor: User, land: Land) -> None:
    require_creator(actor, land)
    if Webhook.objects.filter(land=land).delete()[0]:
        record(actor=actor, action="disconnected the Discord channel", land=land)


@transaction.atomic
def allow_hosts(*, actor: User, names: Iterable[str]) -> None:
    require_administrator(actor)
    try:
        origins = list(dict.fromkeys(map(hosts.read_origin, names)))
    except ValidationError as refusal:
        raise ValidationError({"hosts": refusal.messages}) from None
    if len(origins) > hosts.MOST_HOSTS:
        raise ValidationError({"hosts": f"List {hosts.MOST_HOSTS} hosts at most."})
    WebhookPolicy.objects.update_or_create(pk=1, defaults={"hosts": origins})
    record(actor=actor, action="changed the hosts that webhooks may call")
