"""Puts a draft's fields back into a form that has not been drawn yet.

A form names in `safe_choices` what a field gets when its value cannot come back. One that edits
something, and so has `shown`, takes back the versions that the draft rested on. Any form takes back
the version called `AUDIENCE`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django import forms
from django.forms import BaseForm, BoundField

from kh_site.drafts.fields import Fields
from kh_site.web import versions

#: The name of the version that says who could read a text when it was begun.
AUDIENCE = "audience"


@dataclass
class Restored:
    #: What each field that the draft changed held before.
    replaced: Fields = field(default_factory=dict)
    #: The labels of the fields that could not come back.
    lost: list[str] = field(default_factory=list)
    #: The versions that the draft rested on, by name.
    shown: dict[str, str] = field(default_factory=dict)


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
    restored, shown = Restored(), versions.versions_in(saved or {})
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
        if sorted(offered) != sorted(before := versions.texts_of(one.field, one.value())):
            restored.replaced[one.html_name] = before
            put(one, offered)
    restored.shown = {
        name: version for name, version in shown.items() if is_editing(parts[0]) or name == AUDIENCE
    }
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


def put(one: BoundField, values: list[str]) -> None:
    shown: object = values if _takes_several(one) else next(iter(values), "")
    # Not the form's `initial`, which stays what is stored.
    vars(one)["initial"] = bool(values) if one.widget_type == "checkbox" else shown
