"""Paging for a web page, which may hold several lists. `_pages.html` draws the links."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import QueryDict


def paged(items: Any, query: QueryDict, size: int, key: str = "page") -> "Page[Any]":
    """The page of a list or queryset that `key` asks for. Its links lead to the id `key`."""
    paginator = Paginator(items, size)
    vars(paginator)["key"] = key
    return paginator.get_page(query.get(key))
