"""Querysets that are built once and run many times.

Building and compiling a queryset that goes through `visible_to` costs ten times what running it
does. A function marked `@prepared` is called once for each shape of its arguments, with
placeholders in their place, and its SQL is kept. So hot pages need no second, hand-written door.
No rows are kept.

The function must do nothing but build a queryset from its arguments: the time, for one, has to be
passed in. None, booleans and enums reach it as they are, and so does an empty list. A model, a
number, a string, a time or a list can only be put in a filter, like the attributes that an
object such as a Viewer names in `FILTERS_BY`.
"""

from collections.abc import Callable, Hashable, Iterator
from datetime import date, datetime
from enum import Enum
from functools import lru_cache, wraps
from itertools import count
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, models
from django.db.models import Expression, QuerySet
from django.db.models.expressions import ExpressionList

P = ParamSpec("P")
Row = TypeVar("Row")

SHAPES_KEPT = 256
FIELDS: dict[type, Callable[[], Any]] = {
    int: models.BigIntegerField,
    str: models.TextField,
    datetime: models.DateTimeField,
    date: models.DateField,
}


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    @lru_cache(SHAPES_KEPT)
    def statement(shapes: tuple[Hashable, ...], names: tuple[str, ...]) -> _Statement:
        numbers = count()
        stand_ins = [_stand_in(shape, numbers) for shape in shapes]
        split = len(shapes) - len(names)
        named = dict(zip(names, stand_ins[split:], strict=True))
        return _Statement(build(*stand_ins[:split], **named))

    @wraps(build)
    def run(*args: P.args, **named: P.kwargs) -> list[Row]:
        values: list[Any] = []
        shapes = tuple(_shape(given, values) for given in (*args, *named.values()))
        return statement(shapes, tuple(named)).rows(values)

    return run


class _Placeholder(Expression):
    def __init__(self, number: int, kind: type) -> None:
        super().__init__(FIELDS[kind]())
        self.number, self.pk = number, self

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def _shape(given: object, values: list[Any]) -> tuple[Any, ...]:
    """All of an argument that can change the SQL. The rest goes to `values`."""
    if given is None or isinstance(given, (bool, Enum)):
        return "literal", type(given), given
    if isinstance(given, (int, str)):
        values.append(given)
        return "value", int if isinstance(given, int) else str
    if names := getattr(given, "FILTERS_BY", None):
        return names, *[_shape(getattr(given, name), values) for name in names]
    if isinstance(given, (list, tuple)):
        return "list", *[_shape(one, values) for one in given]
    if isinstance(given, models.Model):
        return _shape(given.pk, values)
    if isinstance(given, datetime):
        values.append(connection.ops.adapt_datetimefield_value(given))
        return "value", datetime
    if isinstance(given, date):
        values.append(connection.ops.adapt_datefield_value(given))
        return "value", date
    raise TypeError(f"A prepared query cannot take a {type(given).__name__}.")


def _stand_in(shape: Any, numbers: Iterator[int]) -> Any:
    label, *parts = shape
    if label == "literal":
        return parts[1]
    if label == "value":
        return _Placeholder(next(numbers), parts[0])
    inner = [_stand_in(part, numbers) for part in parts]
    if label == "list":
        return ExpressionList(*inner) if inner else []
    return SimpleNamespace(**dict(zip(label, inner, strict=True)))


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        try:
            self.sql, self.params = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql, self.params = "", ()
        columns = self.compiler.select[: self.compiler.col_count]
        self.converters = self.compiler.get_converters([column[0] for column in columns])

    def rows(self, values: list[Any]) -> list[Any]:
        if not self.sql:
            return []
        params = [values[p.number] if isinstance(p, _Placeholder) else p for p in self.params]
        database = connections[self.compiler.using]
        with database.cursor() as cursor:
            cursor.execute(self.sql, params)
            found = cursor.fetchall()
        if not found:
            return []
        if self.compiler.has_extra_select:
            found = [row[: self.compiler.col_count] for row in found]
        # Django still makes the rows, on copies that this thread has to itself.
        compiler = _copy(
            self.compiler,
            connection=database,
            execute_sql=lambda *args, **options: [found],
            get_converters=lambda columns: self.converters,
        )
        query = _copy(self.queryset.query, get_compiler=lambda *args, **options: compiler)
        return list(_copy(self.queryset, _query=query))


def _copy(original: object, **changes: object) -> Any:
    # `copy.copy` would run a queryset, and is slow besides.
    twin = object.__new__(type(original))
    twin.__dict__ = vars(original) | changes
    return twin
