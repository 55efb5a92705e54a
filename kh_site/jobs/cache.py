"""The cache that processes share: Redis while it answers, and files in the data folder otherwise.

Sign-in's rate limits live here, so an outage must neither stop sign-in nor lift the limits.
"""

import logging
import time
from functools import cache, cached_property
from typing import Any

from django.conf import settings
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.3
#: After a failure Redis is left alone this long, so that few requests wait for it at all.
REST_SECONDS = 10
MOST_FILES = 5_000


class _Redis:
    def __init__(self, url: str) -> None:
        from redis import RedisError
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        options = {
            "socket_connect_timeout": PATIENCE_SECONDS,
            "socket_timeout": PATIENCE_SECONDS,
            "retry": Retry(NoBackoff(), 0),
        }
        self.store = RedisCache(url, {"OPTIONS": options, "KEY_PREFIX": "kh"})
        self.errors = (RedisError, OSError)
        self.rests_until = 0.0


# Django makes a cache for each thread, and they should learn of an outage together.
_redis_at = cache(_Redis)


class SharedCache(BaseCache):
    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.folder = location

    @cached_property
    def files(self) -> FileBasedCache:
        # Not made sooner, as making it makes its folder.
        return FileBasedCache(self.folder, {"OPTIONS": {"MAX_ENTRIES": MOST_FILES}})

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        return bool(self._ask("add", key, value, timeout, version, failing=True))

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        return self._ask("get", key, default, version, failing=default)

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._ask("set", key, value, timeout, version)

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return bool(self._ask("touch", key, timeout, version))

    def delete(self, key: Any, version: int | None = None) -> bool:
        return bool(self._ask("delete", key, version))

    def clear(self) -> None:
        self._ask("clear")

    def _ask(self, method: str, *arguments: Any, failing: Any = None) -> Any:
        redis = _redis_at(settings.REDIS_URL) if settings.REDIS_URL else None
        if redis and time.monotonic() >= redis.rests_until:
            try:
                return getattr(redis.store, method)(*arguments)
            except redis.errors as error:
                redis.rests_until = time.monotonic() + REST_SECONDS
                logger.warning("Redis did not answer (%s). Using files.", type(error).__name__)
        try:
            return getattr(self.files, method)(*arguments)
        except OSError as error:
            logger.warning("The cache folder cannot be used: %s", error.strerror)
            return failing
