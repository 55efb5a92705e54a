"""Log lines that hold no one's text and no token.

Tokens sit in paths, so a request is named by its route. An exception's message may quote a post
(a database repeats the row that it refused), so an exception is its type, code and frames.
"""

import logging
import os
import traceback
from collections.abc import Mapping

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.http import HttpRequest
from django.template import TemplateDoesNotExist, TemplateSyntaxError

#: Their messages are made of the program's own names.
QUOTABLE = (ImportError, ImproperlyConfigured, NameError, TemplateDoesNotExist, TemplateSyntaxError)
METHODS = ("GET", "HEAD", "POST")


class DiscreetFormatter(logging.Formatter):
    def __init__(self, detail: bool = False) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.detail = detail

    def format(self, record: logging.LogRecord) -> str:
        if self.detail:
            return super().format(record)
        error = record.exc_info[1] if record.exc_info else None
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: "
        if isinstance(error, DisallowedHost):
            return head + "Refused a host name that is not in KH_SITE_URL or KH_OTHER_HOSTS."
        return head + _message(record) + (_trace(error) if error else "")


def _message(record: logging.LogRecord) -> str:
    request = getattr(record, "request", None)
    if isinstance(request, HttpRequest):
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        method = request.method if request.method in METHODS else "(other method)"
        return f"{getattr(record, 'status_code', '')} {method} {route}".strip()
    template = str(_discreet(record.msg))
    if not record.args:
        return template
    if isinstance(record.args, Mapping):
        # Celery describes a task with these, already turned to text.
        hidden = dict.fromkeys(("args", "kwargs", "exc", "return_value", "traceback"), "…")
        return template % {**record.args, **hidden}
    return template % tuple(map(_discreet, record.args))


def _discreet(value: object) -> object:
    return _name(value) if isinstance(value, BaseException) else value


def _name(error: BaseException) -> str:
    number = error.errno if isinstance(error, OSError) else None
    code = (
        (error if isinstance(error, QUOTABLE) else None)
        or (os.strerror(number) if isinstance(number, int) and number > 0 else None)
        or getattr(error, "sqlite_errorname", None)
        or getattr(error, "sqlstate", None)
        or getattr(error, "smtp_code", None)
    )
    return f"{type(error).__module__}.{type(error).__qualname__}" + (f": {code}" if code else "")


def _trace(last: BaseException) -> str:
    chain: list[BaseException] = []
    error: BaseException | None = last
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "".join(
        f"\nTraceback:\n{''.join(traceback.format_tb(link.__traceback__))}{_name(link)}"
        for link in reversed(chain)
    )
