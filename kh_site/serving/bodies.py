"""Receiving request bodies, within limits of time, memory and disk space."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings

from kh_site.serving.wsgi_calls import BLOCK_BYTES, Receive

#: A larger body waits on disk. The longest post is smaller, and so as a rule needs no room there.
SMALL_BODY_BYTES = 2**20
#: A body of this size or less waits in memory, however many there are.
TINY_BODY_BYTES = 2**14
#: For all the other bodies that one process holds in memory. Any more wait on disk.
MEMORY_BYTES = 2**25
#: For all the bodies that one process holds on disk.
DISK_BYTES = 2**30


class BodyRefused(Exception):
    """Its arguments are a status and a cause."""


class Bodies:
    """The bodies of one process's requests, from their first byte to their response."""

    def __init__(self) -> None:
        self.on_disk: dict[IO[bytes], int] = {}
        self.in_memory = 0

    @contextmanager
    def new(self, length: int) -> Iterator[IO[bytes]]:
        room = min(SMALL_BODY_BYTES, MEMORY_BYTES - self.in_memory)
        taken = length if TINY_BODY_BYTES < length <= room else 0
        self.in_memory += taken
        body = SpooledTemporaryFile(taken or TINY_BODY_BYTES)  # noqa: SIM115
        try:
            yield body
        finally:
            self.in_memory -= taken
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
        if body.name is not None:  # it has one only on disk
            self.on_disk[body] = body.tell()
            if sum(self.on_disk.values()) > DISK_BYTES:
                raise BodyRefused(503, "Too many large files are arriving. Go back, and try later.")


async def _next_part(receive: Receive) -> bytes:
    message = await receive()
    part: bytes = message.get("body", b"")
    if not (part or message.get("more_body")):
        raise BodyRefused(400, "Only part of that arrived. Go back, and try again.")
    return part
