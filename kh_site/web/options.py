"""A `<select>` of thousands of choices. Django's widget renders a template for each of them."""

from collections.abc import Iterable
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString


def options(choices: Iterable[tuple[object, Any]], chosen: object) -> SafeString:
    """A label that is a list of choices makes a group."""
    return SafeString("".join(_option(str(value), label, chosen) for value, label in choices))


def _option(value: str, label: Any, chosen: object) -> str:
    if isinstance(label, list | tuple):
        return f'<optgroup label="{escape(value)}">{options(label, chosen)}</optgroup>'
    selected = " selected" * (value == chosen)
    return f'<option value="{escape(value)}"{selected}>{escape(label)}</option>'


class LongSelect(forms.Select):
    """Its choices are plain pairs of strings."""

    pairs: Iterable[tuple[str, str]] = ()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        shown = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html(
            '<select name="{}"{}>{}</select>', name, shown, options(self.pairs, value or "")
        )
