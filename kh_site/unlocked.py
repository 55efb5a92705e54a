"""Moves slow work, such as parsing or encoding, out of the transaction that needs its result.

When `unlocked` meets new work inside `atomically`, the transaction is rolled back, the work is done
with no lock held, and the transaction starts again and finds the result.
"""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from django.db import transaction

#: Past this, work is done under the lock, so that a write whose input keeps changing still ends.
MOST_RESTARTS = 6
#: A shorter text is read in less time than starting again takes.
LONG_TEXT = 4_000
#: These are read one at a time. Together they would be no quicker, and each may take 20 MB.
VERY_LONG_TEXT = 16_000

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class _Work:
    call: tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]
    result: Any = None
    error: Exception | None = None

    def do(self) -> None:
        function, args, kwargs = self.call
        try:
            self.result = function(*args, **kwargs)
        except Exception as error:
            self.error = error


class _Restart(BaseException):
    """Not an `Exception`, so that no handler in the write takes it for a failure."""

    def __init__(self, work: _Work) -> None:
        self.work = work


_done: ContextVar[list[_Work] | None] = ContextVar("done", default=None)
_reading = threading.Lock()


def atomically(write: Callable[[], Result]) -> Result:
    """Run `write` in a transaction. Up to its last `unlocked`, it may change only the database."""
    if _done.get() is not None:
        with transaction.atomic():
            return write()
    done: list[_Work] = []
    while True:
        token = _done.set(done)
        try:
            with transaction.atomic():
                return write()
        except _Restart as restart:
            done.append(restart.work)
        finally:
            _done.reset(token)
        done[-1].do()


def unlocked(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call `function`, whose result must follow from its arguments. They are compared by `==`."""
    done, call = _done.get(), (function, args, kwargs)
    for work in done or ():
        if work.call == call:
            if work.error:
                raise work.error
            result: Result = work.result
            return result
    if done is None or len(done) >= MOST_RESTARTS:
        return function(*args, **kwargs)
    raise _Restart(_Work(call))


def unlocked_if_long(read: Callable[..., Result], text: str, *args: Any, **kwargs: Any) -> Result:
    if len(text) < LONG_TEXT:
        return read(text, *args, **kwargs)
    return unlocked(_read_in_turn, read, text, *args, **kwargs)


def _read_in_turn(read: Callable[..., Result], text: str, *args: Any, **kwargs: Any) -> Result:
    with _reading if len(text) >= VERY_LONG_TEXT else nullcontext():
        return read(text, *args, **kwargs)
