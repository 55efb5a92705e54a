"""Searching and paging entries for a page."""

from django.core.paginator import Page
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import QueryDict

from acts.difficulty.matching.words import stem
from acts.difficulty.models import Entry, EntryQuerySet
from acts.difficulty.ruling import key_of
from kh_site.web.paging import paged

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
    """Categories that differ only in case are one, and are shown in one spelling."""
    ordered = entries.order_by(*order, Lower("category"), "key", "pk")
    page = paged(ordered, query, PAGE_SIZE)
    found = list(page.object_list)
    spellings = {key_of(name): name for name in sorted({e.category for e in found}, reverse=True)}
    for entry in found:
        entry.category = spellings[key_of(entry.category)]
    if not order:
        # SQLite lowers no letter outside ASCII, so "Été" and "été" may have come apart.
        places = {name: at for at, name in enumerate(dict.fromkeys(e.category for e in found))}
        found.sort(key=lambda entry: places[entry.category])
    page.object_list = found
    return page
