"""Bits of a page that are drawn the same way over and over."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string

FRAGMENTS_KEPT = 1024

register = template.Library()


@register.simple_tag
@lru_cache(FRAGMENTS_KEPT, typed=True)
def fragment(template_name: str, **values: Hashable) -> str:
    """Like `include … only`, but remembered. The template sees nothing but the values, so it can
    be neither stale nor another reader's. Give it strings, numbers and frozen dataclasses: a model
    is equal to its own older self."""
    return render_to_string(template_name, values)
