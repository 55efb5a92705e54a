"""Error pages. Whatever goes wrong with a form, the page hands its text back."""

import errno
import sys
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import get_token
from django.template.loader import render_to_string

# Shorter fields are settings and names, quickly typed again.
WORTH_KEEPING = 40
DISK_FULL_SQLSTATE = "53100"
# It names no one cause, since what is hidden must look like what is missing.
NO_LONGER_OPEN = (
    "What the form was for is gone, or is no longer open to you. If a Character has changed "
    "hands, or you have been removed from the Land, your inbox says so."
)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        megabytes = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) / 2**20
        cause = f"A form holds {megabytes:g} MB at most. Go back, and your text will be there."
        return _page(request, 413, "That was too much at once", cause)
    if isinstance(exception, TooManyFilesSent):
        cause = f"A form holds {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files at most."
        return _page(request, 413, "That was too many files", f"{cause} Send them as one ZIP.")
    return _page(request, 400, "That request made no sense", "Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, "That is not yours to do", str(exception) or "Ask a Creator.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "It does not exist, or it is not for you to read."
    viewer = getattr(request, "viewer", None)
    visitor = viewer is not None and viewer.user is None
    if request.method == "POST" and not visitor:
        return _page(request, 404, "That could not be sent", NO_LONGER_OPEN)
    return _page(request, 404, "There is no such page", cause, sign_in=visitor)


def only_for_forms(request: HttpRequest, back: str, *, allowed: str) -> HttpResponse:
    cause = "This address only takes what a form sends."
    response = _page(request, 405, "There is nothing to read here", cause, back=back)
    response["Allow"] = allowed
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_disk_full(sys.exception()):
        cause = "Nothing was saved. Tell the Administrator, and try again once there is room."
        return _page(request, 507, "The site’s disk is full", cause, retry=True)
    cause = "The fault is ours, and nothing was saved. Try again in a moment."
    return _page(request, 500, "Something went wrong", cause, retry=True)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if not request.user.is_authenticated and not request.path.startswith(("/accounts/", "/demo/")):
        return signed_out(request)
    cause = "You have signed in or out since that page was opened, so nothing was sent."
    return _page(request, 403, "That page had gone stale", cause, retry=True)


def signed_out(request: HttpRequest) -> HttpResponse:
    cause = "Sign in from another tab, then come back to this one and send again."
    return _page(request, 403, "You are signed out", cause, retry=True, sign_in=True)


def typed_texts(request: HttpRequest) -> list[tuple[str, str]]:
    return [(name, value) for name, value in _fields(request) if _is_prose(name, value)]


def _is_prose(name: str, value: str) -> bool:
    return bool(value.strip()) and (name == "body" or len(value) > WORTH_KEEPING)


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    # A form from another site gets no ready-made button to send it in the reader's name.
    try:
        origin = request.headers.get("Origin")
        if origin and urlsplit(origin).netloc != request.get_host():
            return []
        sent = list(request.POST.lists())
    except (SuspiciousOperation, MultiPartParserError, OSError, ValueError):
        return []
    if any("password" in name for name, _ in sent):
        return []
    return [(name, v) for name, values in sent for v in values if name != "csrfmiddlewaretoken"]


def _page(
    request: HttpRequest,
    status: int,
    title: str,
    cause: str,
    *,
    retry: bool = False,
    sign_in: bool = False,
    back: str = "",
) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(f"{title}. {cause}", "text/plain; charset=utf-8", status=status)
    texts = typed_texts(request)
    context = {
        "title": title,
        "cause": cause,
        "path": request.get_full_path(),
        "texts": texts,
        "others": [field for field in _fields(request) if not _is_prose(*field)],
        "token": get_token(request) if texts and retry else None,
        "sign_in": sign_in,
        "back": back,
    }
    # Rendered without the request, as the database may be what failed.
    return HttpResponse(render_to_string("kh_site/web/error.html", context), status=status)


def _is_disk_full(error: BaseException | None) -> bool:
    while error is not None:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
            or getattr(error, "sqlstate", None) == DISK_FULL_SQLSTATE
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
