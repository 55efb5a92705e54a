"""Puts a draft's fields back into a form that has not been drawn yet.

A form names in `safe_choices` what a field gets when its value cannot come back. One that edits
something, and so has `shown`, takes back the versions that the draft rested on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.forms import BaseForm, BoundField
from django.http import QueryDict
from django.utils.html import format_html_join

from kh_site.drafts.fields import Fields
from kh_site.web import versions


@dataclass
class Restored:
    #: What each field that the draft changed held before.
    replaced: Fields = field(default_factory=dict)
    #: The labels of the fields that could not come back.
    lost: list[str] = field(default_factory=list)


def kept_fields(parts: Sequence[BaseForm], apart_from: str) -> Iterator[BoundField]:
    """Those that the writer fills in or must be told of, in the forms that make up one <form>."""
    for form in parts:
        for one in form:
            is_chosen = not one.is_hidden or safe_choice(one) is not None
            if is_chosen and one.html_name != apart_from and one.widget_type != "file":
                yield one


def safe_choice(one: BoundField) -> list[str] | None:
    choices: Fields = getattr(one.form, "safe_choices", {})
    return choices.get(one.name)


def is_editing(form: BaseForm) -> bool:
    return callable(getattr(form, "shown", None))


def restore(parts: Sequence[BaseForm], saved: Fields | None, apart_from: str) -> Restored:
    """`saved` is None for a draft that holds only its text."""
    restored, shown = Restored(), _shown_in(saved or {})
    for one in kept_fields(parts, apart_from):
        values = _saved_values(one, saved)
        if values is None and one.is_hidden:
            continue
        if values is not None and shown.get(one.html_name) == versions.version_of_texts(values):
            # The writer left it alone, so it shows what is stored now.
            del shown[one.html_name]
            continue
        offered = [value for value in values or [] if _is_offered(one, value)]
        if offered != values:
            restored.lost.append(str(one.label))
            offered = offered or safe_choice(one) or []
            if not offered and safe_choice(one) is None:
                continue
        if sorted(offered) != sorted(before := _values(one)):
            restored.replaced[one.html_name] = before
            put(one, offered)
    if is_editing(parts[0]):
        for form in filter(is_editing, parts):
            _rest_on(form, shown)
    return restored


def _saved_values(one: BoundField, saved: Fields | None) -> list[str] | None:
    if saved is None:
        return None
    # A browser sends nothing for a box that is not ticked.
    may_be_absent = one.widget_type == "checkbox" or _takes_several(one)
    values = saved.get(one.html_name, [] if may_be_absent else None)
    return values and [value for value in values if value]


def _is_offered(one: BoundField, value: str) -> bool:
    return not isinstance(one.field, forms.ChoiceField) or one.field.valid_value(value)


def _takes_several(one: BoundField) -> bool:
    return bool(getattr(one.field.widget, "allow_multiple_selected", False))


def _values(one: BoundField) -> list[str]:
    value = one.value()
    if one.widget_type == "checkbox":
        return ["on"] if value else []
    several = value if isinstance(value, list | tuple) else [value]
    return [str(each) for each in several if each not in (None, "")]


def put(one: BoundField, values: list[str]) -> None:
    shown: object = values if _takes_several(one) else next(iter(values), "")
    # Not the form's `initial`, which stays what is stored.
    vars(one)["initial"] = bool(values) if one.widget_type == "checkbox" else shown


def _shown_in(saved: Fields) -> dict[str, str]:
    data = QueryDict(mutable=True)
    data.setlist(versions.FIELD, saved.get(versions.FIELD, []))
    return versions.shown_in(data)


def _rest_on(form: Any, shown: dict[str, str]) -> None:
    """Draw the draft's versions after the page's own. Of two with one name, the later counts."""
    pairs = ((versions.FIELD, *pair) for pair in shown.items())
    older = format_html_join(
        "", '<input type="hidden" name="{}" value="{}={}" data-drafted>', pairs
    )
    both = form.shown() + older
    form.shown = lambda: both
