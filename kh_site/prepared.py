"""Querysets that are built once and run many times.

Building and compiling a queryset that goes through `visible_to` costs ten times what running it
does. A function marked `@prepared` is called once for each shape of its arguments, with
placeholders in their place, and its SQL is kept. So hot pages need no second, hand-written door.
No rows are kept.

The function must do nothing but build a queryset from its arguments: the time, for one, has to be
passed in. None, booleans and enums reach it as they are, and so does an empty list. A model, a
number, a string, a time or a list can only be put in a filter, like the attributes that an
object such as a Viewer names in `FILTERS_BY`. Looking at one raises `NotKnownYet`. Python lets
no object refuse `is` or `isinstance`: `bin/test --check-prepared` is what catches those.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, datetime
from enum import Enum
from functools import lru_cache, update_wrapper
from itertools import count
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar, cast

from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, models
from django.db.models import Expression, QuerySet, Value
from django.db.models.expressions import ExpressionList

P = ParamSpec("P")
Row = TypeVar("Row")

SHAPES_KEPT = 256
#: With more values than this a statement is large, and unlikely to be wanted again.
MOST_VALUES = 1_000
FIELDS: dict[type, Callable[[], Any]] = {
    int: models.BigIntegerField,
    str: models.TextField,
    datetime: models.DateTimeField,
    date: models.DateField,
}


class NotKnownYet(TypeError):
    """A prepared function looked at an argument, so its SQL would be wrong for other values."""


class prepared(Generic[P, Row]):
    def __init__(self, build: Callable[P, QuerySet[Any, Row]], kept: int = SHAPES_KEPT) -> None:
        update_wrapper(self, build)
        self.build = build
        self._statement = lru_cache(kept)(self._compile)

    def __call__(self, *args: P.args, **named: P.kwargs) -> list[Row]:
        values: list[Any] = []
        shapes = tuple(_shape(given, values) for given in (*args, *named.values()))
        if len(values) > MOST_VALUES:
            return list(self.build(*args, **named))
        return self._statement(shapes, tuple(named)).rows(values)

    def _compile(self, shapes: tuple[Hashable, ...], names: tuple[str, ...]) -> "_Statement":
        numbers = count()
        arguments = [_argument(shape, numbers) for shape in shapes]
        split = len(shapes) - len(names)
        named = dict(zip(names, arguments[split:], strict=True))
        build: Callable[..., QuerySet[Any, Row]] = self.build
        return _Statement(build(*arguments[:split], **named))


class _Placeholder(Expression):
    def __init__(self, number: int, kind: type) -> None:
        super().__init__(FIELDS[kind]())
        self.number = number

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Argument:
    """What the function gets in place of a value. Only Django's filters can make use of it."""

    def __init__(self, kind: type, expression: Any = None, /, **attributes: object) -> None:
        vars(self).update(attributes, _kind=kind, _expression=expression)

    def resolve_expression(self, *args: Any, **options: Any) -> Any:
        return self._expression.resolve_expression(*args, **options)

    def _refuse(self, *others: object) -> NoReturn:
        raise NotKnownYet(
            f"A prepared query may put a {self._kind.__name__} in a filter, but not look at it. "
            "To branch, pass a boolean, an enum or None."
        )

    __eq__ = __hash__ = __repr__ = __format__ = __iter__ = __contains__ = __len__ = _refuse

    def __bool__(self) -> bool:
        # Every value of the other kinds is true, as an empty list never comes this far.
        return self._refuse() if self._kind in (int, str) else True

    def __getattr__(self, name: str) -> Any:
        # An AttributeError would let `getattr` with a default take the wrong side in silence.
        if not name.startswith("_") and hasattr(self._kind, name):
            self._refuse()
        raise AttributeError(name)


def rounded_up(ids: Sequence[int]) -> list[int]:
    """Each length of list needs SQL of its own, so an id is repeated to make the lengths few."""
    step = 1 if len(ids) < 4 else 4 if len(ids) < 16 else 16
    return [*ids, *[ids[0]] * (-len(ids) % step)]


def _shape(given: object, values: list[Any]) -> tuple[Any, ...]:
    """All of an argument that can change the SQL. The rest goes to `values`."""
    if given is None or isinstance(given, (bool, Enum)):
        return "literal", type(given), given
    if isinstance(given, (int, str)):
        values.append(given)
        return "value", int if isinstance(given, int) else str
    if names := getattr(given, "FILTERS_BY", None):
        # Such an object never changes, and a Viewer comes to every query of its page.
        if "_shape" not in vars(given):
            own: list[Any] = []
            parts = [_shape(getattr(given, name), own) for name in names]
            vars(given)["_shape"] = (names, type(given), *parts), own
        values += vars(given)["_shape"][1]
        return cast(tuple[Any, ...], vars(given)["_shape"][0])
    if isinstance(given, (list, tuple)) and set(map(type, given)) == {int}:
        values += (ids := rounded_up(given))
        return "list", list, *[("value", int)] * len(ids)
    if isinstance(given, (list, tuple)) and None not in given:
        return "list", list, *[_shape(one, values) for one in given]
    if isinstance(given, models.Model) and given.pk is not None:
        return "model", given.__class__, _shape(given.pk, values)
    if isinstance(given, datetime):
        values.append(connection.ops.adapt_datetimefield_value(given))
        return "value", datetime
    if isinstance(given, date):
        values.append(connection.ops.adapt_datefield_value(given))
        return "value", date
    raise TypeError(f"A prepared query cannot take this {type(given).__name__}.")


def _argument(shape: Any, numbers: Iterator[int]) -> Any:
    label, kind, *parts = shape
    if label == "literal":
        return parts[0]
    if label == "value":
        return _Argument(kind, _Placeholder(next(numbers), kind))
    inner = [_argument(part, numbers) for part in parts]
    if label == "model":
        return _Argument(kind, inner[0], pk=inner[0])
    if label == "list":
        items = [one._expression if isinstance(one, _Argument) else Value(one) for one in inner]
        return _Argument(kind, ExpressionList(*items)) if items else []
    return _Argument(kind, **dict(zip(label, inner, strict=True)))


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        try:
            sql, params = self.compiler.as_sql()
        except EmptyResultSet:
            sql, params = "", ()
        # By name, or for SQLite Django searches the whole statement with a pattern on every run.
        # An argument has one name wherever it stands, as SQLite finds each name by a linear search.
        names = [
            f"a{param.number}" if isinstance(param, _Placeholder) else f"p{number}"
            for number, param in enumerate(params)
        ]
        named = dict(zip(names, params, strict=True))
        self.places = {name: p.number for name, p in named.items() if isinstance(p, _Placeholder)}
        self.constants = {name: p for name, p in named.items() if name not in self.places}
        self.sql = sql.replace("%%", "%%%%") % tuple(f"%({name})s" for name in names)
        columns = self.compiler.select[: self.compiler.col_count]
        self.converters = self.compiler.get_converters([column[0] for column in columns])

    def rows(self, values: list[Any]) -> list[Any]:
        if not self.sql:
            return []
        params = self.constants | {name: values[place] for name, place in self.places.items()}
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
