"""A form says what it saw, so that a write from an old page cannot undo or overlook a change.

A page has a hidden `shown` field for each thing that its write rests on (`{% shown %}`). The view
reads it with `shown_in`, and the write calls `check_version` under its lock. A form that edits
stored values is a `VersionedForm`, which does all this for each of its fields.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

FIELD = "shown"
#: The same, from a restored draft. These count before the page's own.
DRAFTED = "shown_earlier"
CHANGED = "This was changed while you were writing. Send yours again to replace it:"


class Stale(ValidationError):
    """What a write rests on has changed. The message says what, and `now` may give its new text."""

    def __init__(self, message: str, *, now: str = "") -> None:
        if now:
            message = format_html('{} <span class="changed-to">{}</span>', message, now)
        super().__init__(message, code="stale")


def version_of(value: object, *more: object) -> str:
    """A version for what has no counter. Give it only what the page's reader may know."""
    return hashlib.sha256(repr((value, *more)).encode()).hexdigest()[:12]


def version_of_texts(texts: Iterable[str]) -> str:
    """The version of one field's value, as a browser would send it."""
    return version_of(sorted(text.replace("\r\n", "\n").strip() for text in texts))


def shown_field(name: str, version: object) -> SafeString:
    return shown_fields([(name, version)])


def shown_fields(versions: Iterable[tuple[str, object]]) -> SafeString:
    values = (escape(f"{name}={version}") for name, version in versions)
    return SafeString("".join(f'<input type="hidden" name="{FIELD}" value="{v}">' for v in values))


def shown_in(data: Mapping[str, Any] | None) -> dict[str, str]:
    """The version of each thing that a sent form had shown, by name."""
    if not isinstance(data, QueryDict):
        return {}
    return versions_in({name: data.getlist(name) for name in (FIELD, DRAFTED)})


def versions_in(fields: Mapping[str, list[str]]) -> dict[str, str]:
    """The same, for the fields that a draft holds."""
    pairs = [*fields.get(FIELD, ()), *fields.get(DRAFTED, ())]
    return dict(pair.rpartition("=")[::2] for pair in pairs)


def shown_number(data: Mapping[str, Any] | None, name: str) -> int | None:
    """The same for a counter. One that is no number matches none."""
    version = shown_in(data).get(name)
    if version is None:
        return None
    return int(version) if version.isascii() and version.isdigit() and len(version) < 10 else -1


def check_version(shown: object, current: object, message: str, *, now: str = "") -> None:
    """A caller that was shown nothing, such as a program, passes None and is not stopped."""
    if shown is not None and str(shown) != str(current):
        raise Stale(message, now=now)


def is_repeated(sent: str, text: str) -> bool:
    """Whether most of what was sent is in a new text too, as when the site's answer was lost."""
    before, now = (set(re.findall(r"\w+", one.casefold())) for one in (sent, text))
    return len(before & now) > len(before) / 2


def lock_if_sent(request: HttpRequest, row: models.Model) -> None:
    """Read a row afresh and hold it, so that it stays as a form's check found it."""
    if request.method == "POST" and connection.in_atomic_block:
        row.refresh_from_db(from_queryset=type(row)._default_manager.select_for_update(no_key=True))


class VersionedForm(forms.Form):
    """Give it what is stored now as `initial`, sent or not, and draw `{{ form.shown }}`.

    A field that the person left alone takes the stored value. One that another changed too
    is refused, with the other's value beside it, and sending again then replaces that.
    """

    #: Fields that are not a stored value, such as the reason for a change.
    unversioned: Iterable[str] = ()

    def shown(self) -> SafeString:
        return shown_fields(self._stored_versions().items())

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound else []
        super().full_clean()
        for name in clashes:
            self.add_error(name, Stale(CHANGED, now=self._in_words(name) or "(nothing)"))

    def _merge(self) -> list[str]:
        shown, clashes = shown_in(self.data), []
        stored = self._stored_versions()
        if not shown.keys() & stored.keys():
            return []
        for name, field in self.fields.items():
            key = self.add_prefix(name)
            if key not in stored or shown.get(key) == stored[key]:
                continue
            typed = version_of_texts(texts_of(field, self[name].data))
            # A field that was not yet on the page counts as left alone.
            if typed == shown.get(key, version_of_texts(texts_of(field, None))):
                self._take_stored(name)
            elif typed != stored[key]:
                clashes.append(name)
        return clashes

    def _stored_versions(self) -> dict[str, str]:
        stored = self.get_initial_for_field
        return {
            self.add_prefix(name): version_of_texts(texts_of(field, stored(field, name)))
            for name, field in self.fields.items()
            if name not in self.unversioned and not field.widget.is_hidden
        }

    def _take_stored(self, name: str) -> None:
        assert isinstance(self.data, QueryDict)
        self.data = self.data.copy()
        self.data.setlist(self.add_prefix(name), texts_of(self.fields[name], self[name].initial))

    def _in_words(self, name: str) -> str:
        field, stored = self.fields[name], self[name].initial
        if isinstance(field, forms.BooleanField):
            return "Ticked" if stored else "Not ticked"
        labels = {str(key): str(label) for key, label in getattr(field, "choices", [])}
        return ", ".join(labels.get(text, text) for text in texts_of(field, stored))


def texts_of(field: forms.Field, value: Any) -> list[str]:
    """A value as a browser would send it."""
    if isinstance(field, forms.BooleanField):
        return ["on"] if field.to_python(value) else []
    value = field.prepare_value(value)
    several = value if isinstance(value, list | tuple) else [value]
    return [str(one) for one in several if one not in (None, "")]
