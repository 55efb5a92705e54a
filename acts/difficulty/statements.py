"""Bulk writes whose values are worked out beforehand, with no lock held.

`bulk_create` works them out as it writes, which takes most of its time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model


@dataclass(frozen=True)
class Statement:
    sql: str
    rows: list[list[Any]]

    def run(self, *shared: int) -> None:
        if self.rows:
            with connection.cursor() as cursor:
                cursor.executemany(self.sql, [[*shared, *row] for row in self.rows])


def inserting(model: type[Model], rows: Iterable[Model], shared: Sequence[str] = ()) -> Statement:
    """`shared` names foreign keys that are the same in every row, and are given to `run`."""
    fields = [each for each in model._meta.concrete_fields if not each.primary_key]
    own = [each for each in fields if each.name not in shared]
    columns = [_column(each) for each in [*_fields(model, shared), *own]]
    places = ", ".join(["%s"] * len(columns))
    sql = f'INSERT INTO "{model._meta.db_table}" ({", ".join(columns)}) VALUES ({places})'
    return Statement(sql, _values(rows, own))


def updating(model: type[Model], rows: Iterable[Model], names: Sequence[str]) -> Statement:
    changes = ", ".join(f"{_column(each)} = %s" for each in _fields(model, names))
    sql = f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "id" = %s'
    return Statement(sql, _values(rows, _fields(model, [*names, "id"])))


def _fields(model: type[Model], names: Sequence[str]) -> list["Field[Any, Any]"]:
    by_name = {each.name: each for each in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _column(field: "Field[Any, Any]") -> str:
    return f'"{field.column}"'


def _values(rows: Iterable[Model], fields: Sequence["Field[Any, Any]"]) -> list[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    return [
        [field.get_db_prep_save(field.value_from_object(row), database) for field in fields]
        for row in rows
    ]
