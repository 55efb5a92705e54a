"""The server's child processes. Each starts as a new interpreter, and ends with its parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, connections

from kh_site import memory

Result = TypeVar("Result")

#: These name their cause, and are raised again in the parent. Any other is printed as a fault.
PASSED_ON = (CommandError, DatabaseError, ImproperlyConfigured, OSError)


def call_apart(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call it in a new process, so that it takes neither this one's interpreter nor its memory.

    Raises ChildProcessError if that process is killed, or meets a fault.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_answer, args=[theirs])
    with theirs:
        child.start()
    try:
        ours.send((function, arguments))
        outcome: Result | Exception = ours.recv()
    except (EOFError, ConnectionError):
        raise ChildProcessError("A process of the site’s ended early. Is memory short?") from None
    finally:
        child.kill()
        child.join()
        ours.close()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def end_with_parent() -> None:
    """A child that outlived a killed `kh serve` would keep its port, or go on writing."""
    threading.Thread(target=_wait_for_parent, daemon=True).start()


def _wait_for_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(parent: Connection) -> None:
    # A stop reaches the whole group, and the parent decides how long its work may go on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    end_with_parent()
    memory.keep_little()
    django.setup()
    function, arguments = parent.recv()
    try:
        outcome = function(*arguments)
    except PASSED_ON as error:
        outcome = error
    connections.close_all()
    parent.send(outcome)
