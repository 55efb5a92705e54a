"""Types for a request, and the decorators of views that need a signed-in user."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request as the middleware leaves it."""

    htmx: HtmxDetails
    viewer: Viewer


class SignedInRequest(Request):
    """A request that has passed one of the decorators below."""

    user: User


def _signed_in(*methods: str) -> Callable[[View], View]:
    return lambda view: login_required(require_http_methods(list(methods))(view))


signed_in_page = _signed_in("GET", "HEAD")
signed_in_form = _signed_in("GET", "HEAD", "POST")
signed_in_action = _signed_in("POST")
