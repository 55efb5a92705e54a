"""One request, on a socket of our own.

That ties the connection to the address that was checked, and lets one timer end an answer that
trickles. `http.client` follows no redirect, takes no proxy from the environment, and asks for an
answer that is not compressed.
"""

import socket
import ssl
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead

from django.conf import settings

from kh_site.outbound.addresses import FetchError, Target, check_addresses, read_target

ADDRESSES_TRIED = 4


@dataclass(frozen=True)
class Response:
    status: int
    headers: Message
    body: bytes


def request(
    method: str,
    url: str,
    *,
    seconds: float,
    most_bytes: int,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    also_allowed: Collection[str] = (),
) -> Response:
    """Raises FetchError. `seconds` is for the whole call."""
    target = read_target(url, [*settings.ALLOW_FETCH, *also_allowed])
    deadline = time.monotonic() + seconds
    ours = {"Host": target.netloc, "Connection": "close"}
    sent = {"User-Agent": "kingdoms-and-honor", **(headers or {}), **ours}
    try:
        with (
            _connect(target, deadline) as plain,
            _ended_at(plain, deadline),
            closing(HTTPConnection(target.host, target.port)) as connection,
        ):
            connection.sock = _secured(plain, target) if target.scheme == "https" else plain
            connection.request(method, target.path, body, sent)
            with connection.getresponse() as answer:
                response = Response(answer.status, answer.headers, _read(answer, most_bytes))
        # An answer of no stated length looks whole when the timer has cut it short.
        _time_left(deadline)
    except (OSError, HTTPException, ValueError) as error:
        is_late = isinstance(error, TimeoutError) or time.monotonic() >= deadline
        cause = f"took over {seconds:g} seconds to answer" if is_late else _cause_of(error)
        raise FetchError(f"{target.netloc} {cause}.") from None
    return response


def _connect(target: Target, deadline: float) -> socket.socket:
    addresses = _look_up(target, deadline)
    check_addresses(target, addresses)
    *earlier, last = addresses[:ADDRESSES_TRIED]
    for address in earlier:
        with suppress(OSError):
            return socket.create_connection((address, target.port), _time_left(deadline) / 3)
    return socket.create_connection((last, target.port), _time_left(deadline))


def _look_up(target: Target, deadline: float) -> list[str]:
    """In a thread, as the system's resolver takes no time limit."""
    found: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            rows = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(row[4][0]) for row in rows)))
        except OSError as error:
            found.set_exception(error)

    threading.Thread(target=look_up, name="look-up", daemon=True).start()
    return found.result(_time_left(deadline))


def _secured(plain: socket.socket, target: Target) -> ssl.SSLSocket:
    return ssl.create_default_context().wrap_socket(plain, server_hostname=target.host)


@contextmanager
def _ended_at(connected: socket.socket, deadline: float) -> Iterator[None]:
    connected.settimeout(_time_left(deadline))
    # A second handle, since TLS takes the first over.
    with connected.dup() as handle:

        def end() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(_time_left(deadline), end)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _read(answer: HTTPResponse, most_bytes: int) -> bytes:
    if answer.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise FetchError("The answer is compressed, though it was asked for as it is.")
    body = answer.read(most_bytes + 1)
    if len(body) > most_bytes:
        raise FetchError(f"The answer is over the limit of {most_bytes:,} bytes.")
    if answer.length:
        raise IncompleteRead(body)
    return body


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _cause_of(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "could not be found"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "has a certificate that cannot be trusted"
    if isinstance(error, ssl.SSLError):
        return "did not make a secure connection"
    return "could not be reached" if isinstance(error, OSError) else "sent a broken answer"
