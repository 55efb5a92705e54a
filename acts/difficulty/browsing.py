"""Searching and paging entries for a page."""

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import QueryDict

from acts.difficulty.matching.words import stem
from acts.difficulty.models import Entry, EntryQuerySet
from acts.difficulty.ruling import key_of

PAGE_SIZE = 100
MAX_WORDS = 8


def entries_matching(
    entries: EntryQuerySet, words: str, *, in_keywords: bool = True
) -> EntryQuerySet:
    """Those with every word, as typed or as its stem."""
    for word in key_of(words).split()[:MAX_WORDS]:
        rule = Q()
        for form in {word[:100], stem(word[:100])}:
            rule |= Q(key__contains=form) | Q(category__icontains=form)
            if in_keywords:
                rule |= Q(keywords__icontains=form)
        entries = entries.filter(rule)
    return entries


def page_of(entries: EntryQuerySet, query: QueryDict, *order: str) -> "Page[Entry]":
    ordered = entries.order_by(*order, "category", "key", "pk")
    page = Paginator(ordered, PAGE_SIZE).get_page(query.get("page"))
    page.object_list = list(page.object_list)
    return page
