"""Calling a WSGI application for an ASGI request, and reading its response in blocks."""

import io
import sys
from collections.abc import Awaitable, Callable, Iterable
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.http import HttpResponse

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

BLOCK_BYTES = 2**16


class Reply:
    """A response and its current `block`. It is closed once its last block `is_read`."""

    def __init__(self, status: int, headers: Iterable[tuple[str, str]], body: Iterable[bytes]):
        self.status, self.body, self.parts = status, body, iter(body)
        self.headers = list(headers)
        self.block, self.is_read = b"", False
        self.read_block()

    def read_block(self) -> None:
        # A page is one part of any size, and is finished on the thread that made it.
        is_streamed = getattr(self.body, "streaming", False)
        parts, size = [], 0
        for part in self.parts:
            parts.append(part)
            size += len(part)
            if is_streamed and size >= BLOCK_BYTES:
                break
        else:
            self.is_read = True
            self.close()
        self.block = b"".join(parts)

    def close(self) -> None:
        if close := getattr(self.body, "close", None):
            close()


def call(application: WSGIApplication, environ: WSGIEnvironment) -> Reply:
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        started[:] = int(status[:3]), headers

    body = application(environ, start_response)
    return Reply(started[0], started[1], body)


def reply_of(response: HttpResponse) -> Reply:
    return Reply(response.status_code, response.items(), [response.content])


def environ_of(scope: Message) -> WSGIEnvironment:
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        if b"_" in name:
            continue  # or X_Forwarded_For would pass for the proxy's header
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = text
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += ("; " if key == "HTTP_COOKIE" else ",") + text
        else:
            environ[key] = text
    return environ
