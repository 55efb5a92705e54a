"""The tables as they stood after a given set of migrations, whatever the models are today."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from django.core.management import call_command
from django.core.management.commands.migrate import Command as MigrateCommand
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

AnyField: TypeAlias = "Field[Any, Any]"

#: Tables whose rows stay behind: sessions, so that a stray backup signs no one in, and
#: chronicles waiting to be fetched and the model's vectors, which are made again.
LEFT_OUT = {"django_session", "chronicle_export", "land_files_transfer"}
LEFT_OUT |= {"meaning_entryvector", "meaning_orderscores", "meaning_lastrun"}


def applied_migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def unknown_migrations(names: Iterable[str]) -> list[str]:
    """Those that this release does not have, which a newer one must have applied."""
    known = MigrationLoader(None).disk_migrations
    replaced = [key for migration in known.values() for key in migration.replaces]
    return sorted(set(names) - {".".join(key) for key in [*known, *replaced]})


class Schema:
    def __init__(self, migrations: Iterable[str]) -> None:
        names, loader = set(migrations), MigrationLoader(None)

        def is_applied(key: tuple[str, str]) -> bool:
            migration = loader.graph.nodes[key]
            assert migration is not None
            return {".".join(each) for each in migration.replaces or [key]} <= names

        applied = filter(is_applied, loader.graph.nodes)
        self.keys = {needed for key in applied for needed in loader.graph.forwards_plan(key)}
        state = loader.graph.make_state(sorted(self.keys), real_apps=loader.unmigrated_apps)
        self.models: dict[str, type[Model]] = {
            model._meta.db_table: model
            for model in state.apps.get_models(include_auto_created=True)
            if model._meta.managed and not model._meta.proxy
        }

    def create(self) -> None:
        """Migrate an empty database this far."""
        executor = MigrationExecutor(connection, _settle)
        every = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate(
            [], plan=[(m, back) for m, back in every if (m.app_label, m.name) in self.keys]
        )


def migrate() -> None:
    """Apply every pending migration, or none.

    Django records a migration after it has committed, and a kill between the two leaves tables
    that the next start would fail to make again.
    """
    # SQLite can turn its checks off only outside a transaction. Each migration runs them itself.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command(_Migrate(), verbosity=0, interactive=False, skip_checks=True)


class _Migrate(MigrateCommand):
    def migration_progress_callback(
        self, action: str, migration: Migration | None = None, fake: bool | None = None
    ) -> None:
        _settle(action)


def _settle(action: str, migration: Migration | None = None, fake: bool | None = None) -> None:
    # In one transaction, PostgreSQL will not alter a table that has checks pending.
    is_pending = connection.vendor == "postgresql" and connection.in_atomic_block
    if action == "apply_success" and is_pending:
        connection.check_constraints()


def columns(model: type[Model]) -> dict[str, AnyField]:
    fields = model._meta.local_concrete_fields
    return {field.column: field for field in fields if not field.generated}


def last_id(model: type[Model]) -> int:
    if model._meta.auto_field is None:
        return 0
    table, column = model._meta.db_table, model._meta.auto_field.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", [table, column])
        return int(cursor.fetchone()[0] or 0)


def set_last_id(model: type[Model], value: int) -> None:
    if model._meta.auto_field is None or value < 1:
        return
    table, column = model._meta.db_table, model._meta.auto_field.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, value]
            )
