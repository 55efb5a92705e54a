import socket

import pytest
from redis import Redis

from kh_site.jobs.cache import SharedCache
from tests.support.servers import RedisServer


def test_without_redis_two_caches_share_a_folder(tmp_path):
    one, other = SharedCache(str(tmp_path), {}), SharedCache(str(tmp_path), {})
    assert one.add("tries", [1])
    assert not other.add("tries", [2])
    assert other.get("tries") == [1]


def test_redis_is_the_cache_and_files_keep_the_limits_while_it_is_down(tmp_path, settings):
    cache = SharedCache(str(tmp_path / "cache"), {})
    with RedisServer(tmp_path) as server:
        settings.REDIS_URL = server.url
        cache.set("tries", 1)
        assert Redis.from_url(server.url).keys() == [b"kh:1:tries"]
    cache.set("tries", 2)
    assert cache.get("tries") == 2


def test_a_redis_that_never_answers_is_waited_for_once(tmp_path, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.REDIS_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        for count in range(5):
            cache = SharedCache(str(tmp_path), {})
            cache.set("tries", count)
            assert cache.get("tries") == count
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_folder_that_cannot_be_written_stops_nobody_signing_in(tmp_path):
    (tmp_path / "file").touch()
    cache = SharedCache(str(tmp_path / "file" / "cache"), {})
    cache.set("tries", 1)
    assert cache.get("tries", []) == []
    assert cache.add("lock", True)
