"""Which addresses a webhook may have. Checked when it is saved, and again before every call."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError

from acts.notices.models import WebhookPolicy

DISCORD = [
    "https://discord.com",
    "https://discordapp.com",
    "https://ptb.discord.com",
    "https://canary.discord.com",
]
MOST_HOSTS = 50

# So strict that no two readers of an address could disagree on its host.
_ORIGIN = re.compile(r"(https?)://([a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)(?::([0-9]{1,5}))?")
_REST = re.compile(r"(/[\w.~/-]*)?(\?[\w=&-]*)?", re.ASCII)
_DISCORD_PATH = re.compile(r"/api(/v[0-9]+)?/webhooks/[0-9]+/[\w-]+/?")
_USUAL_PORTS = {"http": 80, "https": 443}


def allowed_origins() -> list[str]:
    policy = WebhookPolicy.objects.first()
    return list(policy.hosts) if policy else DISCORD


def added_hosts(url: str) -> list[str]:
    """The address's host, if the Administrator has added it by name. It may then be private."""
    parts = urlsplit(url)
    origin = read_origin(f"{parts.scheme}://{parts.netloc}")
    return [parts.hostname or ""] if origin not in DISCORD and origin in allowed_origins() else []


def read_origin(text: str) -> str:
    """ "Chat.example.org" is "https://chat.example.org"."""
    typed = text.lower().removesuffix("/")
    found = _ORIGIN.fullmatch(typed if "://" in typed else f"https://{typed}")
    if not found or ".." in typed or not 0 < int(found[3] or 1) < 2**16:
        raise ValidationError(f"“{text[:80]}” is not a host, such as discord.com.")
    scheme, host, port = found[1], found[2], int(found[3] or _USUAL_PORTS[found[1]])
    return f"{scheme}://{host}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")


def check_webhook_url(url: str) -> None:
    parts = re.fullmatch(r"(https?://[^/?]+)(.*)", url, re.IGNORECASE)
    if not (parts and _ORIGIN.fullmatch(parts[1].lower()) and _REST.fullmatch(parts[2])):
        raise ValidationError("That is not a webhook’s address. Use Discord’s “Copy Webhook URL”.")
    origin = read_origin(parts[1])
    if origin not in allowed_origins():
        raise ValidationError(f"The Administrator does not allow calls to {origin}.")
    if origin in DISCORD and not _DISCORD_PATH.fullmatch(urlsplit(url).path):
        raise ValidationError("That is on Discord, but is no webhook. Use “Copy Webhook URL”.")
