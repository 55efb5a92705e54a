"""Middleware that gives each request its Viewer."""

from collections.abc import Callable

from django.contrib.auth.middleware import get_user
from django.http import HttpResponse
from django.utils import timezone
from django.utils.cache import patch_vary_headers

from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.web.errors import signed_out, typed_texts
from kh_site.web.http import Request


class ViewerMiddleware:
    """Says who is reading, and shows them times in their own zone."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        # The user itself, as every look through Django's lazy stand-in for it is slow.
        request.user = get_user(request)
        user = request.user if isinstance(request.user, User) else None
        request.viewer = Viewer(user)
        with timezone.override(user.time_zone if user else None):
            response = self.get_response(request)
            if user is None and _sent_to_sign_in(request, response):
                response = signed_out(request)
        # Pages differ by reader, and a fragment must never be shown in place of its page.
        # A member's may hold secrets, which must not stay on their device.
        response.setdefault("Cache-Control", "private, no-store" if user else "private, no-cache")
        patch_vary_headers(response, ["HX-Request"])
        return response


def _sent_to_sign_in(request: Request, response: HttpResponse) -> bool:
    """Whether following this redirect would drop what the writer has on the page."""
    return (
        response.status_code == 302
        and response["Location"].startswith("/accounts/login/")
        and not request.path.startswith("/accounts/")
        and (bool(request.htmx) or bool(typed_texts(request)))
    )
