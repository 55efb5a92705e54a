"""Middleware for size limits, proxies' headers, NUL, the content policy and compression."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.middleware.gzip import GZipMiddleware

from kh_site.environment import is_loopback
from kh_site.jobs import health

COMPRESSIBLE = ("text/", "application/json", "application/atom+xml", "image/svg+xml")


class EdgeMiddleware:
    """Comes first, so that nothing has read the request's body or address yet."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if refusal := refuse_unread(request):
            return refusal
        forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "")
        if settings.DEMO and not _from_this_machine(request, forwarded):
            return refuse(403, "The demo answers only on the machine that runs it.")
        if forwarded and settings.PROXIES:
            if settings.SECURE_SSL_REDIRECT and "HTTP_X_FORWARDED_PROTO" not in request.META:
                # Or else the reader would be redirected to https for ever.
                return refuse(502, "The proxy in front of this site must send X-Forwarded-Proto.")
            _believe_proxies(request, forwarded)
        request.COOKIES = {name: v.replace("\0", "") for name, v in request.COOKIES.items()}
        if request.path == health.PATH:
            request.COOKIES = {}  # a session is read from the database, which may be down
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: object) -> None:
        # PostgreSQL refuses NUL, even in a lookup, and nobody means to type one.
        request.GET = _without_nul(request.GET)
        if request.method == "POST":
            request.POST = _without_nul(request.POST)


def refuse_unread(request: HttpRequest) -> HttpResponse | None:
    """The refusal of a body that is too large, judged by the request's headers alone."""
    length = length_of(request.META)
    if length <= settings.MAX_REQUEST_BYTES:
        return None
    is_upload = request.path.endswith("/upload/")
    most = settings.MAX_UPLOAD_BYTES if is_upload else settings.MAX_REQUEST_BYTES
    if length > most:
        cause = f"That was more than {most // 2**20} MB."
        return refuse(413, f"{cause} Go back, and send a smaller file.")
    if not is_signed_in(request):
        return refuse(413, "Sign in before you send so large a file.")
    return None


def is_signed_in(request: HttpRequest) -> bool:
    """For a request that has been through no middleware."""
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "").replace("\0", "")
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return get_user(request).is_authenticated


def length_of(environ: dict[str, Any]) -> int:
    length = str(environ.get("CONTENT_LENGTH") or "")
    return int(length[:20]) if length.isdecimal() else 0


def _without_nul(sent: Any) -> Any:
    if not any("\0" in value for _, values in sent.lists() for value in values):
        return sent
    clean = QueryDict(mutable=True)
    for name, values in sent.lists():
        clean.setlist(name, [value.replace("\0", "") for value in values])
    return clean


def _from_this_machine(request: HttpRequest, forwarded: str) -> bool:
    hops = [request.META.get("REMOTE_ADDR", ""), *forwarded.replace(",", " ").split()]
    return all(map(is_loopback, hops))


def _believe_proxies(request: HttpRequest, forwarded: str) -> None:
    """Each of our proxies adds its caller on the right. Anything further left is hearsay."""
    caller = forwarded.split(",")[-settings.PROXIES :][0].strip()
    with suppress(ValueError):
        request.META["REMOTE_ADDR"] = str(ipaddress.ip_address(caller))


def refuse(status: int, cause: str) -> HttpResponse:
    return HttpResponse(cause, "text/plain; charset=utf-8", status=status)


class ContentPolicyMiddleware:
    """Gives every page the same content security policy."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # Django's pages for debugging have inline styles.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            response.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response


class CompressionMiddleware(GZipMiddleware):
    """Gzip, but not for a request that another site caused.

    A compressed page's length betrays whether a guess matches a secret on it (BREACH). The attack
    needs thousands of chosen requests, which takes a hostile page. docs/production.md has more.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        ours = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_text = response.get("Content-Type", "").startswith(COMPRESSIBLE)
        if ours and is_text and not response.streaming:
            return super().process_response(request, response)
        return response
