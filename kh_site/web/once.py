"""One-time keys: a form sent twice is carried out once.

A write form carries a key (`{% write_form %}`), and its view redirects on success. The key is
spent in the same transaction as the write, and a repeat gets the first one's redirect. Any other
response, such as a preview or an error, leaves the key unspent. A view that meets slow work is
rolled back and called again once that is done (`kh_site.unlocked`).
"""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from kh_site.prepared import prepared
from kh_site.unlocked import atomically
from kh_site.web.models import SpentKey

FIELD = "once"
KEPT_FOR = timedelta(days=7)

_WHEN_SENT = "kh.when_sent"


class OnceMiddleware:
    """Calls the view itself, so it must be the last middleware."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(
        self,
        request: HttpRequest,
        view: Callable[..., HttpResponse],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> HttpResponse | None:
        if not (request.user.is_authenticated and request.POST.get(FIELD)):
            return None
        digest = _digest(request)

        def carry_out() -> HttpResponse:
            if not _spent(digest):
                response = view(request, *args, **kwargs)
                if isinstance(response, HttpResponseRedirect):
                    SpentKey.objects.create(digest=digest, location=response.url)
                    for finish in request.META.get(_WHEN_SENT, ()):
                        finish()
                    return response
                if not _spent(digest):
                    return response
            return HttpResponseRedirect(_spent(digest)[0])

        try:
            return atomically(carry_out)
        except IntegrityError:
            # On PostgreSQL two clicks can run side by side. The later one is undone here.
            if not _spent(digest):
                raise
        return HttpResponseRedirect(_spent(digest)[0])


def when_sent(request: HttpRequest, finish: Callable[[], None]) -> None:
    """Have `finish` run in the write's own transaction, if this form has a key and succeeds."""
    request.META.setdefault(_WHEN_SENT, []).append(finish)


@prepared
def _spent(digest: str) -> QuerySet[SpentKey, str]:
    return SpentKey.objects.filter(pk=digest).values_list("location", flat=True)


def _digest(request: HttpRequest) -> str:
    # The content counts too: Back, new text and Send reuses a key, and must not be dropped.
    fields = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    files = [(name, file.name, file.size) for name, all_ in request.FILES.lists() for file in all_]
    sent = [request.user.pk, request.get_full_path(), fields, files]
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()
