"""Limits on connections that Granian leaves to the system."""

import resource
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path


def allow_open_files(count: int) -> None:
    """A slow client holds a socket and a file, and a shell may allow only 256 in all."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@cache
def drop_stalled_readers(port: int, seconds: int) -> None:
    """Have Linux close a connection whose client accepts nothing for so long.

    Granian has no such timeout, and shows no socket. So once it listens, its sockets are found
    among the open files. Later connections inherit the option.
    """
    option = getattr(socket, "TCP_USER_TIMEOUT", None)
    if option is None:
        return
    for file in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):  # not a socket, or closed by now
            found = socket.socket(fileno=int(file.name))
            try:
                if found.family != socket.AF_UNIX and found.getsockname()[1] == port:
                    found.setsockopt(socket.IPPROTO_TCP, option, seconds * 1000)
            finally:
                found.detach()
