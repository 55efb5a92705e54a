"""A form with a short table of named rows, such as a sheet's skills."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

BLANK_ROWS = 3


class RowsForm(forms.Form):
    """Its stored rows and a few blank ones. A row whose `name` is cleared is dropped."""

    most_rows: int
    rows_are: str

    def __init__(
        self, data: QueryDict | None, *, rows: Sequence[Mapping[str, Any]], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        self.stored = len(rows)
        # A page drawn before someone else shortened the table has more rows than are stored.
        sent = sum(f"row{n}-name" in self.data for n in range(self.most_rows + BLANK_ROWS))
        self.row_count = max(sent, self.stored + BLANK_ROWS)
        self.columns = self.row_fields()
        for number in range(self.row_count):
            for column, field in self.row_fields().items():
                name = f"row{number}-{column}"
                field.required = False
                field.widget.attrs["aria-label"] = f"{field.label}, row {number + 1}"
                self.fields[name] = field
                self.initial[name] = rows[number][column] if number < self.stored else None

    def row_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [
            [self[f"row{n}-{column}"] for column in self.columns] for n in range(self.row_count)
        ]

    def clean(self) -> None:
        self.cleaned_rows: list[dict[str, Any]] = []
        for number in range(self.row_count):
            row = {name: self.cleaned_data.get(f"row{number}-{name}") for name in self.columns}
            filled = {name for name, value in row.items() if value not in (None, "")}
            if not filled or (row["name"] == "" and number < self.stored):
                continue
            for name, column in self.columns.items():
                field = f"row{number}-{name}"
                if column.required and name not in filled and field not in self.errors:
                    self.add_error(field, "Fill this in, or clear the row.")
            taken = {str(other["name"]).casefold() for other in self.cleaned_rows}
            if row["name"] and row["name"].casefold() in taken:
                self.add_error(f"row{number}-name", f"{row['name']} is here twice.")
            self.cleaned_rows.append(row)
        if len(self.cleaned_rows) > self.most_rows:
            raise ValidationError(f"There is room for {self.most_rows} {self.rows_are} at most.")
