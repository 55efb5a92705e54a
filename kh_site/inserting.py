"""Rows stored by SQL that is built once, as `prepared` does for reading.

Sending a post adds a row to eight tables while it holds a lock, and Django takes longer to write
each statement than the database takes to run it.
"""

from functools import lru_cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


def insert(*rows: models.Model) -> None:
    """Like `bulk_create` for a few rows of one model: they get their ids, and `save` is not run."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _statement(type(rows[0]), len(rows))
    values = [f.get_db_prep_save(f.pre_save(row, True), database) for row in rows for f in fields]
    with database.cursor() as cursor:
        cursor.execute(sql, values)
        keys = cursor.fetchall()
    for row, (key,) in zip(rows, keys, strict=True):
        row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


@lru_cache(maxsize=64)
def _statement(model: type[models.Model], count: int) -> tuple[str, list[Any]]:
    meta: Any = model._meta
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(quote(field.column) for field in fields)
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    table, key = quote(meta.db_table), quote(meta.pk.column)
    return f"INSERT INTO {table} ({columns}) VALUES {rows} RETURNING {key}", fields
