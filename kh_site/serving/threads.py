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
        self.idle = [ThreadPoolExecutor(1, name) for _ in range(count)]
        self.any_idle = asyncio.Semaphore(count)

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        run = asyncio.get_running_loop().run_in_executor
        async with self.any_idle:
            thread = self.idle.pop()
            try:
                return await run(thread, function, *arguments)
            finally:
                self.idle.append(thread)
