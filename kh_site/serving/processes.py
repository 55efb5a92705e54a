"""The server's own child processes, and answering one request in a new one.

A child starts as a new interpreter, where nothing may import a model before Django is set up.
"""

import io
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection
from wsgiref.types import WSGIEnvironment

from django.db import connections

from kh_site import memory
from kh_site.serving.wsgi_calls import Reply, call


def call_apart(environ: WSGIEnvironment) -> Reply | None:
    """For work that would keep the interpreter from pages. None if its process was killed."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_answer, args=[theirs])
    with theirs:
        child.start()
    try:
        with ours:
            ours.send(environ | {"wsgi.input": environ["wsgi.input"].read(), "wsgi.errors": None})
            status, headers, content = ours.recv()
    except (EOFError, ConnectionError):
        return None
    finally:
        child.join()
    return Reply(status, headers, [content])


def end_with_parent() -> None:
    """A child that outlived a killed `kh serve` would keep its port, or go on writing."""
    threading.Thread(target=_wait_for_parent, daemon=True).start()


def _wait_for_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(parent: Connection) -> None:
    # A stop reaches the whole group, and the server gives its requests time to finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    end_with_parent()
    memory.keep_little()
    from kh_site.wsgi import application

    environ = parent.recv()
    environ |= {"wsgi.input": io.BytesIO(environ["wsgi.input"]), "wsgi.errors": sys.stderr}
    reply = call(application, environ)
    assert reply.is_read
    parent.send((reply.status, reply.headers, reply.block))
    connections.close_all()
