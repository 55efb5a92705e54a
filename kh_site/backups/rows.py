"""A row as one line of JSON, the same from either database and exact to the microsecond."""

import base64
import json
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import connection, models

from kh_site.backups.schema import AnyField

MICROSECOND = timedelta(microseconds=1)


def dump(row: Sequence[Any]) -> bytes:
    line = json.dumps(row, ensure_ascii=False, separators=(",", ":"), default=_plain)
    # Half a surrogate pair cannot be UTF-8, and its backslash form is JSON's own.
    return line.encode(errors="backslashreplace") + b"\n"


def _plain(value: object) -> str | int:
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value // MICROSECOND
        case Decimal() | UUID():
            return str(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def load(line: bytes, fields: Sequence[AnyField]) -> list[Any]:
    """The values to insert. They go in as they are: no default, no auto_now, no save()."""
    return [_prepare(field, value) for field, value in zip(fields, json.loads(line), strict=True)]


def _prepare(field: AnyField, value: Any) -> Any:
    if value is None and isinstance(field, models.JSONField) and not field.null:
        return connection.ops.adapt_json_value(None, field.encoder)
    if value is None:
        return None
    if isinstance(field, models.DurationField):
        value = value * MICROSECOND
    return field.get_db_prep_save(field.to_python(value), connection)
