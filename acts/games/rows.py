"""A form with a short table of named rows, such as a sheet's skills."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.safestring import SafeString

from kh_site.web.versions import Stale, VersionedForm, shown_field, shown_in, version_of

BLANK_ROWS = 3

Row = Mapping[str, Any]


class NamedRowsForm(VersionedForm):
    """Its rows are merged by name, as its fields are, so only those changed here are saved."""

    most_rows: int
    rows_are: str

    def __init__(
        self, data: QueryDict | None, *, rows: Sequence[Row], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        self.stored_rows = {_key(row): row for row in rows}
        self.rows_shown = {key: _version(row) for key, row in self.stored_rows.items()}
        # Rows that cannot be merged come back as typed, and keep the versions that they sent.
        if (sent := shown_in(data).get("rows")) is not None:
            self.rows_shown = dict(pair.partition(":")[::2] for pair in sent.split())

    def shown(self) -> SafeString:
        versions = " ".join(f"{key}:{one}" for key, one in self.rows_shown.items() if one)
        return super().shown() + shown_field("rows", versions)

    def row_in_words(self, row: Row) -> str:
        raise NotImplementedError

    def rows_as_typed(self, rows: Sequence[Row]) -> dict[str, str] | None:
        """What each field would hold for these rows, or None if the page has no room for them."""
        raise NotImplementedError

    def merge_rows(self, rows: Sequence[Row]) -> list[Row]:
        """The typed rows, with what others have added, changed and removed meanwhile."""
        typed, merged, clashes = {_key(row): row for row in rows}, [], []
        for key in typed | self.stored_rows:
            mine, theirs = typed.get(key), self.stored_rows.get(key)
            shown = self.rows_shown.get(key, "")
            if _version(mine) == shown:
                merged.append(theirs)
            elif _version(theirs) in (shown, _version(mine)):
                merged.append(mine)
            else:
                now = self.row_in_words(theirs) if theirs else f"{typed[key]['name']} was removed"
                clashes.append(now)
                merged.append(mine)
                self.rows_shown[key] = _version(theirs)
        kept = [row for row in merged if row]
        if list(map(_version, kept)) != list(map(_version, rows)):
            self._redraw(kept)
        if clashes:
            raise Stale(
                f"Some {self.rows_are} were changed while you were writing. "
                "Send yours again to replace them:",
                now="\n".join(clashes),
            )
        if len(kept) > self.most_rows:
            raise ValidationError(f"There is room for {self.most_rows} {self.rows_are} at most.")
        return kept

    def _redraw(self, rows: Sequence[Row]) -> None:
        """So that a refused page shows what others changed, and then rests on it."""
        if (texts := self.rows_as_typed(rows)) is not None:
            assert isinstance(self.data, QueryDict)
            self.data = self.data.copy()
            for name, text in texts.items():
                self.data[name] = text
            self.rows_shown = {key: _version(row) for key, row in self.stored_rows.items()}


def _key(row: Row) -> str:
    return version_of(row["name"].casefold())


def _version(row: Row | None) -> str:
    filled = sorted(pair for pair in (row or {}).items() if pair[1] is not None)
    return version_of(filled) if row else ""


class RowsForm(NamedRowsForm):
    """Its stored rows and a few blank ones. A row whose `name` is cleared is dropped."""

    def __init__(
        self, data: QueryDict | None, *, rows: Sequence[Row], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, rows=rows, initial=initial)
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
                self.initial[name] = rows[number].get(column) if number < self.stored else None
        self.unversioned = [name for name in self.fields if name not in self.base_fields]

    def row_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def rows_as_typed(self, rows: Sequence[Row]) -> dict[str, str] | None:
        if len(rows) > self.row_count:
            return None
        texts = {field.name: "" for row in self.rows for field in row}
        for number, row in enumerate(rows):
            texts |= {f"row{number}-{name}": str(v) for name, v in row.items() if v is not None}
        return texts

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [
            [self[f"row{n}-{column}"] for column in self.columns] for n in range(self.row_count)
        ]

    def clean(self) -> None:
        typed: list[Row] = []
        drawn = len(self.rows_shown)
        for number in range(self.row_count):
            row = {name: self.cleaned_data.get(f"row{number}-{name}") for name in self.columns}
            filled = {name for name, value in row.items() if value not in (None, "")}
            if not filled or (row["name"] == "" and number < drawn):
                continue
            for name, column in self.columns.items():
                field = f"row{number}-{name}"
                if column.required and name not in filled and field not in self.errors:
                    self.add_error(field, "Fill this in, or clear the row.")
            taken = {str(other["name"]).casefold() for other in typed}
            if row["name"] and row["name"].casefold() in taken:
                self.add_error(f"row{number}-name", f"{row['name']} is here twice.")
            typed.append(row)
        if not any(name in self.errors for name in self.unversioned):
            self.cleaned_rows = self.merge_rows(typed)
