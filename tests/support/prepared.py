"""`--check-prepared`: every prepared call is compared with its plain queryset."""

from collections import Counter
from contextlib import contextmanager

import pytest
from django.db import connection, models

from kh_site.prepared import prepared

call = prepared.__call__


def set_limit(monkeypatch, module, name, value):
    """Changes a constant that the module's prepared functions have compiled into their SQL."""
    monkeypatch.setattr(module, name, value)
    for key, one in list(vars(module).items()):
        if isinstance(one, prepared):
            monkeypatch.setattr(module, key, prepared(one.build))


def contents(row):
    """A row with all that was loaded of it and of its related rows, as something to compare."""

    def of(model, above):
        related = model._state.fields_cache.items()
        return (
            type(model),
            sorted((name, repr(v)) for name, v in vars(model).items() if name != "_state"),
            sorted(
                (n, v and of(v, [*above, v])) for n, v in related if not any(v is a for a in above)
            ),
        )

    return repr(of(row, [row]) if isinstance(row, models.Model) else row)


@contextmanager
def uncounted():
    was, connection.force_debug_cursor = connection.force_debug_cursor, False
    try:
        yield
    finally:
        connection.force_debug_cursor = was


def differs(function, rows, *args, **named):
    plain = function.build(*args, **named)
    gather = list if plain.ordered else Counter
    given = gather(map(contents, rows))
    if given == gather(map(contents, plain)):
        return False
    # Another thread may have written between the two queries, and then this one sees it too.
    return given == gather(map(contents, call(function, *args, **named)))


@contextmanager
def comparing():
    """Yields the names of the functions whose rows were not their plain queryset's."""
    wrong = []

    def compared(function, *args, **named):
        rows = call(function, *args, **named)
        with uncounted():
            if differs(function, rows, *args, **named):
                wrong.append(f"{function.__module__}.{function.__qualname__}")
        return rows

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prepared, "__call__", compared)
        yield wrong


@pytest.fixture(scope="session", autouse=True)
def wrongly_prepared(pytestconfig):
    if not pytestconfig.getoption("check_prepared"):
        yield []
        return
    with comparing() as wrong:
        yield wrong


@pytest.fixture(autouse=True)
def check_prepared(wrongly_prepared):
    yield
    wrong, wrongly_prepared[:] = set(wrongly_prepared), []
    assert not wrong, "prepared and plain rows differ"
