import hashlib

from django import template

from acts.push.models import Device, Topic
from acts.push.signing import public_key

register = template.Library()
register.simple_tag(public_key, name="push_key")


@register.simple_tag
def push_topics() -> list[Topic]:
    return list(Topic)


@register.filter
def endpoint_digest(device: Device) -> str:
    """Lets a browser find its own row, and tells no other the endpoint."""
    return hashlib.sha256(device.endpoint.encode()).hexdigest()
