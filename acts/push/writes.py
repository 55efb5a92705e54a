from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.push.encrypting import read_keys
from acts.push.models import Device, Topic
from acts.push.services import service_at
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.outbound import FetchError

MOST_DEVICES = 20


@transaction.atomic
def subscribe(*, actor: User, name: str, endpoint: str, p256dh: str, auth: str) -> Device:
    """A browser has one subscription, so it leaves whoever used that browser before."""
    try:
        service_at(endpoint)
        read_keys(p256dh, auth)
    except FetchError as error:
        raise ValidationError(str(error)) from error
    except ValueError as error:
        raise ValidationError("This browser’s keys for push cannot be read.") from error
    Device.objects.filter(endpoint=endpoint).exclude(user=actor).delete()
    keys = {"p256dh": p256dh, "auth": auth}
    new = {"name": name, "wants": [Topic.RESULTS, Topic.NUDGES], **keys}
    device, _ = actor.devices.update_or_create(
        endpoint=endpoint, defaults=keys, create_defaults=new
    )
    if actor.devices.count() > MOST_DEVICES:
        raise ValidationError(f"You have {MOST_DEVICES} devices, which is the limit. Remove one.")
    # So that they see it work.
    task, key = "acts.push.tasks.greet_device", f"greet-device:{device.pk}"
    enqueue(task, {"device": device.pk}, lane=Lane.WEBHOOK, key=key)
    return device


def choose_topics(*, actor: User, device: Device, wants: Collection[str]) -> None:
    _own(actor, device).wants = [topic for topic in Topic.values if topic in wants]
    Device.objects.filter(pk=device.pk).update(wants=device.wants)


def unsubscribe(*, actor: User, device: Device) -> None:
    _own(actor, device).delete()


def _own(actor: User, device: Device) -> Device:
    if device.user_id != actor.pk:
        raise PermissionDenied("That device is not yours.")
    return device
