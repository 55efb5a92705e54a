"""Closes a form's draft when its view redirects, and saves it otherwise."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from kh_site.accounts.models import User
from kh_site.drafts.fields import fields_sent, text_sent
from kh_site.drafts.slots import Slot, slots_in
from kh_site.drafts.writes import close_slot, save_slot
from kh_site.web.http import Request
from kh_site.web.once import when_sent

_SLOTS, _KEEP = "kh.draft_slots", "kh.keep_draft"


def keep_draft(request: HttpRequest) -> None:
    """For a view that redirects without having sent the composer's text."""
    request.META[_KEEP] = True


class DraftMiddleware:
    """Goes after ViewerMiddleware and before OnceMiddleware."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        response = self.get_response(request)
        # The response has the text, or the news that it was sent, and must get through.
        with suppress(ValidationError, DatabaseError):
            if response.status_code in (302, 303):
                _close(request)
            _save(request)
        return response

    def process_view(self, request: Request, *_: Any) -> None:
        # This is reached only by a form that has passed the CSRF check.
        if request.method == "POST":
            slots = slots_in(request.POST)
            request.META[_SLOTS] = [
                slot
                for slot in slots
                if not slot.field or any(name in request.POST for name in slot.text_fields)
            ]
            when_sent(request, lambda: _close(request))


def _close(request: Request) -> None:
    if _KEEP not in request.META:
        for actor, slot, text in _take_slots(request):
            close_slot(actor=actor, slot=slot, text=text)


def _save(request: Request) -> None:
    for actor, slot, text in _take_slots(request):
        if not slot.field:
            # Its script saves only what was touched.
            continue
        # Under htmx the page lives on, and may already have saved newer words.
        stamp, fields = 1 if request.htmx else None, fields_sent(request.POST.lists(), slot)
        save_slot(actor=actor, slot=slot, text=text, stamp=stamp, fields=fields)


def _take_slots(request: Request) -> list[tuple[User, Slot, str]]:
    slots, actor = request.META.pop(_SLOTS, ()), request.viewer.owner
    return [(actor, slot, text_sent(request.POST, slot)) for slot in slots] if actor else []
