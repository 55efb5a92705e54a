"""Where a refused form leaves the browser: at the refusal, and at an address that can be opened."""

from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import quote, urldefrag

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path

from kh_site.web.errors import only_for_forms
from kh_site.web.forms import was_refused
from kh_site.web.http import View

_FORM_PAGE = "form_page"


def form_is_at(address: str) -> Callable[[View], View]:
    """For an action whose form is not on the page above its address. It takes the route's names."""

    def mark(view: View) -> View:
        setattr(view, _FORM_PAGE, address)
        return view

    return mark


class RefusalMiddleware:
    """Leads from an action's address back to its form, and from a refused button to its message."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 405 and request.method in ("GET", "HEAD"):
            back = _form_page(request)
            if "text/html" in request.headers.get("Accept", ""):
                return HttpResponseRedirect(back)
            return only_for_forms(request, back, allowed=response["Allow"])
        if "#" in response.get("Location", "") and was_refused(request):
            # A browser would go to the fragment, and leave the message out of sight.
            response["Location"] = urldefrag(response["Location"]).url
        return response


def _form_page(request: HttpRequest) -> str:
    match = request.resolver_match
    if match and (address := getattr(match.func, _FORM_PAGE, "")):
        return address.format(**match.kwargs)
    above = (f"{parent}/" for parent in PurePosixPath(request.path).parents)
    return quote(next(filter(is_valid_path, above), "/"))
