"""One call to a webhook."""

import json
import math
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings

from acts.notices.discord.hosts import added_hosts
from acts.notices.discord.message import Message
from kh_site import outbound
from kh_site.jobs.outbox import RetryableError

TIMEOUT_SECONDS = 10
LONGEST_ANSWER = 100_000
#: A channel takes thirty webhook messages a minute.
LEAST_GAP = timedelta(seconds=2)
LONGEST_REST = timedelta(days=1)


@dataclass(frozen=True)
class Answer:
    status: int
    #: Discord's own number for the cause of a refusal.
    code: int | None
    message_id: str
    #: How long to leave the webhook alone.
    rest: timedelta


def call(method: str, url: str, message: Message | None, message_id: str = "") -> Answer:
    parts = urlsplit(url)
    path = parts.path.rstrip("/") + (f"/messages/{message_id}" if message_id else "")
    query = dict(parse_qsl(parts.query)) | ({"wait": "true"} if method == "POST" else {})
    target = (path or "/") + (f"?{urlencode(query)}" if query else "")
    headers = {"User-Agent": f"DiscordBot ({settings.SITE_URL}, 1)"}
    if message:  # Discord refuses an empty body that is called JSON
        headers["Content-Type"] = "application/json"
    try:
        response = outbound.request(
            method,
            f"{parts.scheme}://{parts.netloc}{target}",
            headers=headers,
            body=json.dumps(message).encode() if message else None,
            seconds=TIMEOUT_SECONDS,
            most_bytes=LONGEST_ANSWER,
            also_allowed=added_hosts(url),
        )
    except outbound.FetchError as error:
        raise RetryableError(f"The webhook could not be reached: {error}") from None
    return _read(response)


def _read(response: outbound.Response) -> Answer:
    try:
        body = json.loads(response.body)
    except (ValueError, RecursionError):
        body = None
    body = body if isinstance(body, dict) else {}
    waits = []
    if response.status == 429:
        waits += [body.get("retry_after"), response.headers.get("Retry-After")]
    if response.headers.get("X-RateLimit-Remaining") == "0":
        waits.append(response.headers.get("X-RateLimit-Reset-After"))
    found = str(body.get("id"))
    message_id = found if found.isascii() and found.isdigit() and len(found) <= 32 else ""
    code = body.get("code") if isinstance(body.get("code"), int) else None
    return Answer(response.status, code, message_id, max([LEAST_GAP, *map(_seconds, waits)]))


def _seconds(value: Any) -> timedelta:
    try:
        seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        return timedelta()
    longest = LONGEST_REST.total_seconds()
    return timedelta(seconds=max(0, min(seconds, longest)) if math.isfinite(seconds) else 0)
