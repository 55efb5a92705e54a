"""Request threads, of which the last to finish is the next to be used."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


class Threads:
    """Each thread has a database connection, with its own parsed statements and cached pages.

    A plain pool would use them in rotation, so that all of them grow and none stays warm.
    """

    def __init__(self, count: int, name: str) -> None:
        self.idle: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for _ in range(count):
            self.idle.put_nowait(ThreadPoolExecutor(1, name))

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        thread = await self.idle.get()
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
        finally:
            self.idle.put_nowait(thread)
