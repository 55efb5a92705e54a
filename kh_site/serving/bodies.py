"""Receiving request bodies, within limits of time and of disk space."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings

from kh_site.serving.wsgi_calls import BLOCK_BYTES, Receive

#: A larger body waits on disk. The longest post is smaller, and so needs no room there.
SMALL_BODY_BYTES = 2**20
#: Past this many requests at once, a body waits on disk from `LEAST_ON_DISK` bytes.
MOST_IN_MEMORY, LEAST_ON_DISK = 32, 2**14
#: For all the large bodies that one process holds on disk.
DISK_BYTES = 2**30


class BodyRefused(Exception):
    """Its arguments are a status and a cause."""


class Bodies:
    """The bodies of one process's requests, from their first byte to their response."""

    def __init__(self) -> None:
        self.on_disk: dict[IO[bytes], int] = {}
        self.count = 0

    @contextmanager
    def new(self) -> Iterator[IO[bytes]]:
        self.count += 1
        in_memory = SMALL_BODY_BYTES if self.count <= MOST_IN_MEMORY else LEAST_ON_DISK
        body = SpooledTemporaryFile(in_memory)  # noqa: SIM115
        try:
            yield body
        finally:
            self.count -= 1
            self.on_disk.pop(body, None)
            with suppress(OSError):  # closing writes, and the disk may be full
                body.close()

    async def fill(self, body: IO[bytes], length: int, receive: Receive) -> None:
        try:
            while body.tell() < length:
                # A deadline for each block, since one for each read would let a trickle last.
                goal = min(length, body.tell() + BLOCK_BYTES)
                async with asyncio.timeout(settings.STALL_SECONDS):
                    while body.tell() < goal:
                        body.write(await _next_part(receive))
                self._charge(body)
            body.seek(0)
        except TimeoutError:
            raise BodyRefused(408, "That arrived too slowly. Go back, and try again.") from None
        except OSError:
            raise BodyRefused(507, "The site’s disk is full. Go back, and try later.") from None

    def _charge(self, body: IO[bytes]) -> None:
        if body.tell() > SMALL_BODY_BYTES:
            self.on_disk[body] = body.tell()
            if sum(self.on_disk.values()) > DISK_BYTES:
                raise BodyRefused(503, "Too many large files are arriving. Go back, and try later.")


async def _next_part(receive: Receive) -> bytes:
    message = await receive()
    part: bytes = message.get("body", b"")
    if not (part or message.get("more_body")):
        raise BodyRefused(400, "Only part of that arrived. Go back, and try again.")
    return part
