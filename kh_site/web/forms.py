"""Fields and helpers that every form shares."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

from kh_site.numbers import plain, read_whole

_REFUSED = "kh.refused"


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


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """The same for a button that has no form to show it on."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
        request.META[_REFUSED] = True


def was_refused(request: HttpRequest) -> bool:
    return _REFUSED in request.META


@contextmanager
def refused_under(field: str) -> Iterator[None]:
    """Make any refusal from inside that field's."""
    try:
        yield
    except ValidationError as refusal:
        raise ValidationError({field: refusal.messages}) from None


def offer(form: forms.BaseForm, field: str, choices: Iterable[tuple[str, Any]]) -> None:
    """Give a choice field its choices."""
    cast(forms.ChoiceField, form.fields[field]).choices = list(choices)


class Textarea(forms.Textarea):
    """Django's, without its templates, which take a twentieth of a scene's page."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attrs, text = self.build_attrs(self.attrs, attrs), self.format_value(value) or ""
        # A browser drops the first line break, so the text's own must not be the first.
        return format_html('<textarea name="{}"{}>\n{}</textarea>', name, flatatt(attrs), text)


class TextField(forms.CharField):
    """Text of several lines. Past its limit it is refused with the count, never cut."""

    widget = Textarea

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


class ParsedField(forms.Field):
    """Read by `parse`, whose ValueError says what is allowed."""

    def __init__(self, parse: Callable[[str], object], **options: Any) -> None:
        self.parse = parse
        super().__init__(**options)

    def to_python(self, value: Any) -> Any:
        try:
            return self.parse(str(value)) if value is not None and str(value).strip() else None
        except ValueError as error:
            raise ValidationError(str(error)) from error


class WholeNumberField(ParsedField):
    """A whole number within a range, however its sign is typed."""

    def __init__(self, *, least: int, most: int, **options: Any) -> None:
        self.least, self.most = least, most
        super().__init__(self._read, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # A phone's number pad has no minus sign.
        pad = {"inputmode": "numeric"} if self.least >= 0 else {}
        return {"class": "number", "autocomplete": "off", **pad}

    def _read(self, text: str) -> int:
        with suppress(ValueError):
            if self.least <= (number := read_whole(text)) <= self.most:
                return number
        raise ValueError(f"Give a whole number from {plain(self.least)} to {plain(self.most)}.")


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise ValidationError(
            f"That is {len(text):,} characters, {len(text) - limit:,} over the limit of {limit:,}."
        )
