import threading
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.db import connection, connections, transaction

from acts.scenes.models import Scene
from kh_site import machine


def watch(monkeypatch, owner, name):
    """A list that says, for each later call of a function, whether a transaction had been begun."""
    real, depth, calls = getattr(owner, name), len(connection.atomic_blocks), []

    def watched(*args, **kwargs):
        calls.append("locked" if len(connection.atomic_blocks) > depth else "unlocked")
        return real(*args, **kwargs)

    monkeypatch.setattr(owner, name, watched)
    return calls


def watch_memory(monkeypatch, owner, name):
    """The same on a small machine, for whether all other large work was kept waiting."""
    real, calls = getattr(owner, name), []

    def watched(*args, **kwargs):
        with Path(settings.DATA_DIR, "memory.lock").open("a") as file:
            is_free = locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
        calls.append("beside" if is_free else "alone")
        return real(*args, **kwargs)

    monkeypatch.setattr(machine, "memory_allowed", lambda: 512 * 2**20)
    monkeypatch.setattr(owner, name, watched)
    return calls


@contextmanager
def another_writer(scene, seconds=60):
    """Holds what a post holds: the scene's row, or on SQLite the whole database."""
    has_it, is_done = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            Scene.objects.select_for_update(no_key=True).get(pk=scene.pk)
            has_it.set()
            is_done.wait(seconds)
        connections.close_all()

    thread = threading.Thread(target=hold)
    thread.start()
    has_it.wait(60)
    try:
        yield
        assert thread.is_alive(), "the reader waited until the writer gave up"
    finally:
        is_done.set()
        thread.join()
