"""The gateway, around a small WSGI application. tests/deploy has it under real clients."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.core.files import locks
from django.db import connection
from django.urls import reverse

from kh_site import machine
from kh_site.jobs import pages_first
from kh_site.serving import bodies, middleware, sockets
from kh_site.serving.gateway import TABLE, Gateway
from kh_site.serving.threads import Threads
from kh_site.serving.wsgi_calls import environ_of
from tests.support.processes import PATIENCE

LARGE = bytes(bodies.SMALL_BODY_BYTES + 1)


def run(coroutine):
    """In a thread of its own: after a browser test, Playwright's loop is running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def scope(*headers, path=b"/", method="POST"):
    return {
        "method": method,
        "raw_path": path,
        "query_string": b"",
        "http_version": "1.1",
        "server": ("127.0.0.1", 8000),
        "client": ("127.0.0.1", 9),
        "headers": headers,
    }


def echo(environ, start_response):
    start_response("200 OK", [])
    return [environ["wsgi.input"].read()]


@pytest.fixture
def post(monkeypatch):
    monkeypatch.setattr(sockets, "drop_stalled_readers", lambda *_: None)
    gateway = Gateway(echo, threads=1)

    def post(length, parts, pause=0, path=b"/"):
        parts, sent = iter(parts), []

        async def receive():
            await asyncio.sleep(pause)
            part = next(parts, None)
            return {"body": part, "more_body": True} if part else {"type": "http.disconnect"}

        async def send(message):
            sent.append(message)

        run(gateway(scope((b"content-length", b"%d" % length), path=path), receive, send))
        return sent[0]["status"], sent[1]["body"]

    return post


def test_only_a_whole_body_reaches_the_site(post):
    assert post(6, [b"abc", b"def"]) == (200, b"abcdef")
    assert post(6, [b"abc"])[0] == 400


def test_a_trickle_is_cut_off(post, settings):
    settings.STALL_SECONDS = 0.05
    assert post(1000, [b"a"] * 1000, pause=0.001)[0] == 408


def test_large_bodies_share_a_limit_and_give_their_room_back(post, monkeypatch):
    monkeypatch.setattr(bodies, "DISK_BYTES", len(LARGE))
    assert post(len(LARGE) + 1, [LARGE, b"a"])[0] == 503
    assert post(len(LARGE), [LARGE]) == post(len(LARGE), [LARGE]) == (200, LARGE)


def test_bodies_wait_on_disk_once_their_room_in_memory_is_taken(monkeypatch):
    monkeypatch.setattr(bodies, "MEMORY_BYTES", 100_000)
    held = bodies.Bodies()

    def is_on_disk(stack, size):
        body = stack.enter_context(held.new(size))
        body.write(bytes(size))
        return body.name is not None

    for _ in range(2):  # the room is given back
        with ExitStack() as stack:
            assert not any(is_on_disk(stack, size) for size in [0, 5_000] * 100 + [50_000] * 2)
            assert is_on_disk(stack, 20_000)
            assert not is_on_disk(stack, 5_000)


def test_a_small_body_on_disk_counts_against_its_limit(post, monkeypatch):
    monkeypatch.setattr(bodies, "DISK_BYTES", 20_000)
    assert post(30_000, [bytes(30_000)])[0] == 200
    monkeypatch.setattr(bodies, "MEMORY_BYTES", 0)
    assert post(30_000, [bytes(30_000)])[0] == 503


def test_the_thread_that_was_used_last_is_used_next():
    async def ask():
        threads, both = Threads(3, "page"), threading.Barrier(2)
        await asyncio.gather(threads.run(both.wait, PATIENCE), threads.run(both.wait, PATIENCE))
        return {await threads.run(threading.get_ident) for _ in range(6)}

    assert len(run(ask())) == 1


def test_headers_and_the_path_are_given_as_wsgi_wants_them():
    forwarded = [(b"x-forwarded-for", b"a"), (b"x-forwarded-for", b"b"), (b"x_forwarded_for", b"c")]
    cookies = [(b"cookie", b"a=1"), (b"cookie", b"b=2")]
    environ = environ_of(scope(*forwarded, *cookies, path=b"/caf%C3%A9%2525"))
    assert (environ["HTTP_X_FORWARDED_FOR"], environ["HTTP_COOKIE"]) == ("a,b", "a=1; b=2")
    assert environ["PATH_INFO"].encode("latin-1").decode() == "/café%25"


def test_a_table_has_a_thread_of_its_own_and_keeps_out_other_processes(settings):
    def site(environ, start_response):
        with Path(settings.DATA_DIR, "tables.lock").open() as file:
            is_free = locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
        start_response("200 OK", [])
        return [f"{threading.current_thread().name} {is_free}".encode()]

    def answer(path):
        return run(Gateway(site, threads=1)._answer(environ_of(scope(path=path)), None))

    assert answer(b"/lands/saltmere/difficulty/import/").block == b"table_0 False"
    assert answer(b"/lands/import/talk/").block == b"form_0 True"


@pytest.mark.parametrize(("megabytes", "is_signed_in"), [(512, True), (4_000, False)])
def test_no_process_is_started_on_a_small_machine_or_for_a_stranger(
    db, post, monkeypatch, megabytes, is_signed_in
):
    monkeypatch.setattr(machine, "memory_allowed", lambda: megabytes * 2**20)
    if is_signed_in:
        monkeypatch.setattr(middleware, "is_signed_in", lambda request: True)
    assert post(len(LARGE), [LARGE], path=b"/lands/saltmere/difficulty/import/") == (200, LARGE)


@pytest.mark.parametrize("kind", ["difficulty", "species", "cast"])
def test_the_routes_of_tables_are_known_by_their_paths(kind):
    page, file = reverse(f"{kind}_import", args=["a"]), reverse(f"{kind}_export", args=["a", "csv"])
    assert TABLE.fullmatch(f"POST {page}")
    assert TABLE.fullmatch(f"GET {file}")
    assert not TABLE.fullmatch(f"GET {page}")


@pytest.mark.parametrize("name", ["remote", "linked"])
def test_so_are_those_of_a_list_that_crosses_between_sites(name):
    assert TABLE.fullmatch(f"GET {reverse(name, args=['difficulty', 'a'])}")


def pages(gateway, *paths):
    async def ask():
        return await asyncio.gather(
            *(gateway._answer(environ_of(scope(path=path, method="GET")), None) for path in paths)
        )

    return [reply.block for reply in run(ask())]


def test_on_sqlite_quick_pages_are_drawn_one_at_a_time_and_in_order(monkeypatch):
    monkeypatch.setattr("kh_site.serving.gateway.SECONDS_ALONE", PATIENCE)
    events = []

    def site(environ, start_response):
        events.append(environ["PATH_INFO"])
        time.sleep(0.01)
        events.append(environ["PATH_INFO"])
        return echo(environ, start_response)

    gateway = Gateway(site, threads=4)
    assert gateway.takes_turns == (connection.vendor == "sqlite")
    gateway.takes_turns = True
    pages(gateway, b"/a", b"/b", b"/c")
    assert events == ["/a", "/a", "/b", "/b", "/c", "/c"]


@pytest.mark.parametrize("takes_turns", [True, False])
def test_a_slow_page_does_not_hold_up_those_behind_it(takes_turns):
    all_begun = threading.Barrier(3)

    def site(environ, start_response):
        all_begun.wait(PATIENCE)
        start_response("200 OK", [])
        return [environ["PATH_INFO"].encode()]

    gateway = Gateway(site, threads=3)
    gateway.takes_turns = takes_turns
    assert pages(gateway, b"/a", b"/b", b"/c") == [b"/a", b"/b", b"/c"]


def test_a_page_that_fails_gives_up_its_turn_and_a_job_waits_for_it_no_more(monkeypatch):
    monkeypatch.setattr("kh_site.serving.gateway.SECONDS_ALONE", PATIENCE)
    held_jobs = []

    def site(environ, start_response):
        held_jobs.append(not pages_first._no_page_waits.is_set())
        raise LookupError

    gateway = Gateway(site, threads=1)
    gateway.takes_turns = True
    with pytest.raises(LookupError):
        pages(gateway, b"/")
    assert not gateway.alone.locked()
    assert pages_first._no_page_waits.is_set()
    assert held_jobs == [True]


@pytest.mark.parametrize("takes_turns", [True, False])
def test_forms_that_wait_for_the_write_lock_hold_up_no_reader(takes_turns, monkeypatch):
    was_read, turns, wait = threading.Event(), [], asyncio.wait
    monkeypatch.setattr(asyncio, "wait", lambda *a, **o: turns.append(1) or wait(*a, **o))

    def site(environ, start_response):
        if environ["REQUEST_METHOD"] == "GET":
            was_read.set()
        start_response("200 OK", [])
        return [b"after the reader" * was_read.wait(PATIENCE)]

    async def ask():
        asked = [environ_of(scope(method=method)) for method in ["POST"] * 10 + ["GET"]]
        return await asyncio.gather(*(gateway._answer(environ, None) for environ in asked))

    gateway = Gateway(site, threads=2)
    gateway.takes_turns = takes_turns
    assert {reply.block for reply in run(ask())} == {b"after the reader"}
    # Only the first form and the reader had a turn.
    assert len(turns) == 2 * takes_turns
    assert not gateway.slow_forms
