import os

import pytest

from kh_site.machine import usual_workers

MB = 2**20


@pytest.mark.parametrize(
    ("cores", "memory", "limits", "workers"),
    [
        (2, 512, {}, 1),
        (2, 256, {}, 1),
        (2, 2048, {}, 2),
        (1, 8192, {}, 1),
        (32, 65_536, {"site/kh/memory.max": "max", "site/kh/cpu.max": "max 100000"}, 4),
        (8, 8192, {"site/kh/memory.max": 512 * MB}, 1),
        (8, 8192, {"site/memory.max": 1024 * MB}, 2),
        (8, 8192, {"memory/memory.limit_in_bytes": 512 * MB}, 1),
        (8, 8192, {"cpu.max": "150000 100000"}, 2),
    ],
)
def test_the_usual_workers_fit_the_cores_and_the_memory(
    monkeypatch, tmp_path, cores, memory, limits, workers
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": memory, "SC_PAGE_SIZE": MB}.get)
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": "4:memory:/box\n0::/site/kh\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text))
    assert usual_workers(tmp_path) == workers
