"""One table of a Land file, and how its lines and a model's rows become one another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from django.db import models, transaction
from django.db.models import Q, QuerySet

from acts.land_format import shapes
from acts.land_format.ids import ID, Export, Import
from acts.land_format.shapes import PEOPLE, Shape, require
from kh_site.accounts.models import User
from kh_site.ids import PublicModel, create_all
from kh_site.lands.models import Land
from kh_site.write_lock import with_pauses

Values = dict[str, Any]
AN_ID = shapes.Matching(ID, "an id")
ROWS_AT_ONCE = 500
#: Fewer, since a post takes its versions and passages with it.
DISCARDED_AT_ONCE = 100
NAMES = ("name", "title")

#: The table that a link to each model leads to.
_TABLE_OF: dict[type[models.Model], str] = {User: PEOPLE}


class Table:
    """`columns` are the file's names. Where a field has another, write `column=field`.

    A column takes its shape from its field, unless `shaped` gives one. `land` is the path from the
    model to its Land, and `only` narrows the rows that are exported. `finish` checks a new row and
    fills in the fields that are `rebuilt`. `left_out` says why each other field is not carried.
    """

    batch = ROWS_AT_ONCE

    def __init__(
        self,
        name: str,
        model: type[models.Model],
        land: str,
        columns: str,
        shaped: Mapping[str, Shape] | None = None,
        *,
        only: Q | None = None,
        most: int | None = None,
        has_numbers: bool = False,
        finish: Callable[[Any, Import], object] | None = None,
        rebuilt: str = "",
        left_out: Mapping[str, str] | None = None,
    ) -> None:
        self.name, self.model, self.land, self.only = name, model, land, only or Q()
        self.most, self.finish = most, finish
        self.shaped, self.rebuilt, self.left_out = shaped or {}, rebuilt.split(), left_out or {}
        pairs = (column.partition("=") for column in columns.split())
        self.fields: dict[str, Any] = {
            column: model._meta.get_field(field or column) for column, _, field in pairs
        }
        self.is_public = issubclass(model, PublicModel)
        #: The column that other rows refer to it by, if any do.
        self.key = "id" if self.is_public or has_numbers else ""
        self.key = next((n for n, field in self.fields.items() if field.primary_key), self.key)
        if self.land and self.fields:
            _TABLE_OF[model] = name

    @cached_property
    def record(self) -> shapes.Record:
        own = {name: _shape_of(f) for name, f in self.fields.items() if name not in self.shaped}
        every = {**own, **self.shaped}
        in_order = {name: every[name] for name in [*self.fields, *self.shaped]}
        return shapes.Record(({"id": AN_ID} if self.key == "id" else {}) | in_order)

    def rows_in(self, land: Land) -> QuerySet[Any]:
        return self.model._base_manager.filter(**{self.land: land.pk}).order_by("pk")

    def rows_to_export(self, export: Export) -> QuerySet[Any]:
        sets = [field.name for field in self.fields.values() if field.many_to_many]
        return self.rows_in(export.land).filter(self.only).prefetch_related(*sets)

    def lines(self, export: Export) -> Iterator[Values]:
        for row in self.rows_to_export(export).iterator(ROWS_AT_ONCE):
            values = self.values_of(row)
            if self.key == "id":
                id = row.public_id if self.is_public else export.number(self.name, row.pk)
                values = {"id": id} | values
            line = self.record.write(values, export)
            if self.key:
                export.ids[self.name][row.pk] = line[self.key]
            yield line

    def values_of(self, row: Any) -> Values:
        return {
            name: sorted(one.pk for one in getattr(row, field.name).all())
            if field.many_to_many
            else getattr(row, field.attname)
            for name, field in self.fields.items()
        }

    def check(self, line: Any, run: Import) -> None:
        """The first reading, which stores nothing."""
        self.record.read(line, run)
        if self.key:
            require(line[self.key] not in run.pks[self.name], "an earlier line has the same id")
            run.pks[self.name][line[self.key]] = 0
        if self.is_public:
            run.public[line["id"]] = 0

    def store(self, lines: Sequence[Values], run: Import) -> None:
        """The second reading. Its transaction holds nothing but the inserts."""
        read = [self.record.read(line, run) for line in lines]
        rows = [self.new_row(values, run) for values in read]
        with transaction.atomic():
            self.insert(rows)
            for name, field in self.fields.items():
                if field.many_to_many:
                    _join_all(field, [(r.pk, v[name]) for r, v in zip(rows, read, strict=True)])
        if self.key:
            for line, row in zip(lines, rows, strict=True):
                run.pks[self.name][line[self.key]] = row.pk

    def new_row(self, values: Values, run: Import) -> Any:
        own = {f.attname: values[name] for name, f in self.fields.items() if not f.many_to_many}
        if self.land == "land":
            own["land_id"] = run.land.pk
        if self.is_public:
            own["public_id"] = run.public_id(values["id"])
        row = self.model(**own)
        if self.finish:
            self.finish(row, run)
        return row

    def insert(self, rows: list[Any]) -> None:
        if issubclass(self.model, PublicModel):
            create_all(self.model, rows)
        elif self.key == "id":
            for row in rows:  # an old SQLite tells no ids after a bulk insert
                row.save()
        else:
            self.model._base_manager.bulk_create(rows)

    def discard(self, land: Land) -> None:
        """Remove what an unfinished import has stored, a little at a time."""
        rows = self.rows_in(land).reverse().values_list("pk", flat=True)
        for some in with_pauses(iter(lambda: list(rows[:DISCARDED_AT_ONCE]), [])):
            self.model._base_manager.filter(pk__in=some).delete()


def _join_all(field: Any, members: Sequence[tuple[int, Any]]) -> None:
    """Fill a many-to-many field, given the members for each of several rows."""
    through = field.remote_field.through
    own, other = f"{field.m2m_field_name()}_id", f"{field.m2m_reverse_field_name()}_id"
    through.objects.bulk_create(
        through(**{own: pk, other: one}) for pk, some in members for one in sorted(set(some))
    )


def _shape_of(field: Any) -> Shape:
    shape: Shape
    if field.is_relation:
        shape = shapes.Ref(_TABLE_OF[field.related_model])
        if field.many_to_many:
            return shapes.ListOf(shape)
    elif field.choices:
        shape = shapes.OneOf(*(value for value, _ in field.choices))
    elif isinstance(field, models.CharField):
        shape = shapes.Line(
            field.max_length or 0, is_needed=field.name in NAMES and not field.blank
        )
    else:
        shape = _BY_TYPE[type(field)]
    return shapes.Maybe(shape) if field.null else shape


_BY_TYPE: dict[type, Shape] = {
    models.BooleanField: shapes.Flag(),
    models.DateTimeField: shapes.Time(),
    models.DecimalField: shapes.Amount(),
    models.TextField: shapes.Prose(),
    models.IntegerField: shapes.Whole(),
    models.PositiveIntegerField: shapes.Whole(0),
    models.SmallIntegerField: shapes.Whole(-9_999, 9_999),
    models.PositiveSmallIntegerField: shapes.Whole(0, 9_999),
}
