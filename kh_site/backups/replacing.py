"""A new database for a restore, which replaces the site's only on success."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from django.apps import apps
from django.db import connection, transaction

from kh_site.backups.manifest import Refused
from kh_site.environment import APPLICATION_NAME

SQLITE_SUFFIXES = ("", "-wal", "-shm")


def fresh_database() -> AbstractContextManager[None]:
    return _new_file() if connection.vendor == "sqlite" else _one_transaction()


def set_aside(suffix: str) -> Path:
    """Move an SQLite database that cannot be read out of the way, with its log."""
    connection.close()
    name = connection.settings_dict["NAME"]
    for part in SQLITE_SUFFIXES:
        if Path(name + part).exists():
            Path(name + part).rename(f"{name}.{suffix}{part}")
    return Path(f"{name}.{suffix}")


def refuse_if_connected() -> None:
    """Web processes and workers on other machines hold no lock in our data folder."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND application_name = %s AND pid <> pg_backend_pid()",
            [APPLICATION_NAME],
        )
        if cursor.fetchone()[0]:
            raise Refused("The site or its worker is using the database. Stop them first.")


@contextmanager
def _new_file() -> Iterator[None]:
    name = connection.settings_dict["NAME"]
    new = f"{name}.restoring"
    connection.close()
    _remove(new, SQLITE_SUFFIXES)
    connection.settings_dict["NAME"] = new
    try:
        yield
        connection.close()  # folds the write-ahead log into the file
        # The old log would be replayed into the new file. What it held is in the safety copy.
        _remove(name, SQLITE_SUFFIXES[1:])
        Path(new).replace(name)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name
        _remove(new, SQLITE_SUFFIXES)


def _remove(name: str, suffixes: tuple[str, ...]) -> None:
    for suffix in suffixes:
        Path(name + suffix).unlink(missing_ok=True)


@contextmanager
def _one_transaction() -> Iterator[None]:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with transaction.atomic(), connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        if "django_migrations" in tables:
            for table in tables:
                if table.startswith(ours):
                    cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield
