"""Types for a request, with what the middleware adds."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer


class Request(HttpRequest):
    """A request as the middleware leaves it."""

    htmx: HtmxDetails
    viewer: Viewer


class SignedInRequest(Request):
    """A request behind `login_required`."""

    user: User
