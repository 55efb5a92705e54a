"""Fields and helpers that every form shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from kh_site.dice import Dice
from kh_site.numbers import plain, read_whole


class Renderer(TemplatesSetting):
    form_template_name = "kh_site/web/form.html"
    field_template_name = "kh_site/web/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: nothing, unless it was sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a write's refusal on the form, beside its field if the form has that field."""
    try:
        yield
    except ValidationError as refusal:
        for field, errors in refusal.update_error_dict({}).items():
            for error in errors:
                form.add_error(field if field in form.fields else NON_FIELD_ERRORS, error)


class TextField(forms.CharField):
    """Text of several lines. Past its limit it is refused with the count, never cut."""

    widget = forms.Textarea

    def __init__(self, *, limit: int, rows: int = 4, **options: Any) -> None:
        self.limit, self.rows = limit, rows
        super().__init__(strip=False, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"rows": self.rows, "data-limit": self.limit}

    def to_python(self, value: Any) -> str:
        # Browsers send a line break as two characters, and count it as one.
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text if text.strip() else ""

    def validate(self, value: str) -> None:
        super().validate(value)
        check_length(value, self.limit)


class LineField(forms.CharField):
    """One line. It has no `maxlength`, with which a browser cuts a paste without a word."""

    def __init__(self, *, limit: int, **options: Any) -> None:
        self.limit = limit
        super().__init__(**options)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())

    def validate(self, value: str) -> None:
        super().validate(value)
        check_length(value, self.limit)


class WholeNumberField(forms.Field):
    """A whole number within a range, however its sign is typed."""

    def __init__(self, *, least: int, most: int, **options: Any) -> None:
        self.least, self.most = least, most
        super().__init__(**options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # A phone's number pad has no minus sign.
        pad = {"inputmode": "numeric"} if self.least >= 0 else {}
        return {"class": "number", "autocomplete": "off", **pad}

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            number = read_whole(str(value))
        except ValueError:
            number = None
        if number is None or not self.least <= number <= self.most:
            raise ValidationError(
                f"Give a whole number from {plain(self.least)} to {plain(self.most)}."
            )
        return number


class DiceField(forms.Field):
    def to_python(self, value: Any) -> Dice | None:
        if value is None or not str(value).strip():
            return None
        try:
            return Dice.read(str(value))
        except ValueError as error:
            raise ValidationError(str(error)) from error


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise ValidationError(
            f"That is {len(text):,} characters, {len(text) - limit:,} over the limit of {limit:,}."
        )
