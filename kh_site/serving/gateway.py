"""An ASGI application that runs the WSGI site on threads, none of which waits on a client.

A body is received before its request takes a thread, and a response is sent after the thread is
given back. Django's own ASGI handler would start a thread and a database connection for each
request, and read a whole download into memory.
"""

import asyncio
import io
import re
import sys
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import close_old_connections, connection
from django.http import HttpResponse, JsonResponse

from kh_site import machine
from kh_site.jobs import health
from kh_site.jobs.models import Lane
from kh_site.jobs.pages_first import page_waiting
from kh_site.jobs.waking import wake
from kh_site.memory import large_work, one_at_a_time
from kh_site.serving import middleware, sockets
from kh_site.serving.bodies import SMALL_BODY_BYTES, Bodies, BodyRefused
from kh_site.serving.processes import call_apart
from kh_site.serving.threads import Threads
from kh_site.serving.wsgi_calls import Message, Receive, Reply, Send, call, environ_of, reply_of

UPLOAD_THREADS = 2
#: How long a page may have its process to itself. Nearly all need less.
SECONDS_ALONE = 0.05
#: These hold a whole table in memory, however small their request is.
TABLE = re.compile(r"POST .*/import/|\w+ (.*/export\.\w+|/shared/.*|/library/\w+/remote/.*)")
#: A larger one is worth the second that a process of its own takes to start.
SMALL_TABLE_BYTES = 2**15
CUT_SHORT = "That was cut short, perhaps as the site has too little memory. Go back, and try again."


class Gateway:
    def __init__(self, site: WSGIApplication, *, threads: int) -> None:
        self.site, self.bodies = site, Bodies()
        self.pages = Threads(threads, "page")
        # A form may wait for the write lock, and must leave threads for readers.
        self.forms = Threads(threads, "form")
        # Large files take seconds each, and must leave threads for both.
        self.uploads = Threads(UPLOAD_THREADS, "upload")
        self.tables = Threads(1, "table")
        # A frozen database holds every thread that calls it.
        self.health = Threads(1, "health")
        self.alone = asyncio.Lock()
        self.slow_forms: set[asyncio.Future[Reply]] = set()
        # While one page waits for a database server, another can be drawn.
        self.takes_turns = connection.vendor == "sqlite"

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        sockets.drop_stalled_readers(int(scope["server"][1]), settings.STALL_SECONDS)
        try:
            reply = await self._answer(environ_of(scope), receive)
        except BodyRefused as refused:
            reply = reply_of(middleware.refuse(*refused.args))
        headers = [(name.encode(), text.strip().encode("latin-1")) for name, text in reply.headers]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        if reply.is_read:
            await send({"type": "http.response.body", "body": reply.block})
        else:
            await _stream(reply, receive, send)

    async def _answer(self, environ: WSGIEnvironment, receive: Receive) -> Reply:
        length = middleware.length_of(environ)
        if length > settings.MAX_REQUEST_BYTES:
            refusal = await self.pages.run(_refuse_unread, environ)
            if refusal:
                return reply_of(refusal)
        with self.bodies.new(length) as body:
            await self.bodies.fill(body, length, receive)
            environ["wsgi.input"] = body
            if environ["PATH_INFO"] == health.PATH:
                return await self._check_health(environ)
            if TABLE.fullmatch(f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}"):
                return await self.tables.run(_call_for_table, self.site, environ)
            if length > SMALL_BODY_BYTES:
                return await self.uploads.run(call, self.site, environ)
            threads = self.forms if environ["REQUEST_METHOD"] == "POST" else self.pages
            if self.takes_turns:
                return await self._call_in_turn(threads, environ)
            return await threads.run(call, self.site, environ)

    async def _call_in_turn(self, threads: Threads, environ: WSGIEnvironment) -> Reply:
        """Start when the request before has ended, or has proved slow.

        Threads that run together hand the interpreter over at every row that SQLite gives. That
        slows them all, and a writer among them holds the write lock many times as long.
        """
        is_form = threads is self.forms
        with page_waiting():
            async with self.alone:
                reply = asyncio.create_task(threads.run(call, self.site, environ))
                # A form behind a slow one is likely to wait for the same lock.
                if not (is_form and self.slow_forms):
                    await asyncio.wait([reply], timeout=SECONDS_ALONE)
                if is_form and not reply.done():
                    self.slow_forms.add(reply)
                    reply.add_done_callback(self.slow_forms.discard)
        return await reply

    async def _check_health(self, environ: WSGIEnvironment) -> Reply:
        checking = self.health.run(call, self.site, environ)
        try:
            return await asyncio.wait_for(checking, health.SECONDS_TO_ANSWER)
        except TimeoutError:
            never_kept = {"Cache-Control": "no-store"}
            return reply_of(JsonResponse(health.DOWN, status=503, headers=never_kept))


def _call_for_table(site: WSGIApplication, environ: WSGIEnvironment) -> Reply:
    if not _is_worth_a_process(environ):
        with large_work("tables"):
            return call(site, environ)
    # Beside pages it would slow each of them, and stop them all while its memory was freed.
    with one_at_a_time("tables"):
        whole = {"wsgi.input": io.BytesIO(environ["wsgi.input"].read()), "wsgi.errors": None}
        try:
            reply = Reply(*call_apart(_call_site, environ | whole))
        except ChildProcessError:
            reply = reply_of(middleware.refuse(503, CUT_SHORT))
    for lane in Lane:
        wake(lane)  # for any job that the other process has left
    return reply


def _is_worth_a_process(environ: WSGIEnvironment) -> bool:
    # A small machine has no room for the 80 MB that another process adds.
    if middleware.length_of(environ) <= SMALL_TABLE_BYTES or machine.is_small():
        return False
    close_old_connections()  # as at the start of a request
    return middleware.is_signed_in(WSGIRequest(environ))


def _call_site(environ: WSGIEnvironment) -> tuple[int, list[tuple[str, str]], list[bytes]]:
    reply = call(WSGIHandler(), environ | {"wsgi.errors": sys.stderr})
    assert reply.is_read
    return reply.status, reply.headers, [reply.block]


def _refuse_unread(environ: WSGIEnvironment) -> HttpResponse | None:
    close_old_connections()  # as at the start of a request
    return middleware.refuse_unread(WSGIRequest(environ))


async def _stream(reply: Reply, receive: Receive, send: Send) -> None:
    """Send a block at a time, until the end or until the client stalls or leaves."""
    leaving = asyncio.create_task(_until_disconnected(receive))
    try:
        while not leaving.done():
            more = not reply.is_read
            async with asyncio.timeout(settings.STALL_SECONDS):
                await send({"type": "http.response.body", "body": reply.block, "more_body": more})
            if not more:
                break
            await asyncio.to_thread(reply.read_block)
    except TimeoutError:
        pass  # Content-Length tells the client that it has only a part.
    finally:
        leaving.cancel()
        if not reply.is_read:
            await asyncio.to_thread(reply.close)


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
