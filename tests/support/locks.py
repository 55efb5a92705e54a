from django.db import connection


def watch(monkeypatch, owner, name):
    """A list that says, for each later call of a function, whether a transaction had been begun."""
    real, depth, calls = getattr(owner, name), len(connection.atomic_blocks), []

    def watched(*args, **kwargs):
        calls.append("locked" if len(connection.atomic_blocks) > depth else "unlocked")
        return real(*args, **kwargs)

    monkeypatch.setattr(owner, name, watched)
    return calls
