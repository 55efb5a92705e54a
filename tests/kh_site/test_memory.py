"""Large work takes turns."""

import threading

import pytest

from kh_site import machine
from kh_site.memory import one_at_a_time


@pytest.mark.parametrize(
    ("megabytes", "kind", "is_streamed", "waits"),
    [
        (512, "tables", False, True),
        (512, "files", True, False),
        (2_000, "tables", False, False),
        (2_000, "pictures", False, True),
    ],
)
def test_other_kinds_wait_only_on_a_small_machine(monkeypatch, megabytes, kind, is_streamed, waits):
    monkeypatch.setattr(machine, "memory_allowed", lambda: megabytes * 2**20)
    began = threading.Event()

    def other_work():
        with one_at_a_time(kind, is_streamed=is_streamed):
            began.set()

    with one_at_a_time("pictures"):
        threading.Thread(target=other_work).start()
        assert began.wait(0.2 if waits else 60) != waits
    assert began.wait(60)
