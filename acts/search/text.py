"""The text of a passage's HTML. The index and the snippets both read it, and so agree."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from acts.search.query import TEXTS_KEPT
from kh_site.prose.elements import Element, read_html

WITHIN_A_WORD = {"a", "abbr", "code", "em", "s", "small", "span", "strong", "sub", "sup", "u"}


class Run(NamedTuple):
    text: str
    is_spoiler: bool


def plain_text(html: str) -> str:
    return "".join(run.text for run in runs(html))


#: For notes and descriptions, which are read at each search and not indexed.
remembered_text = lru_cache(TEXTS_KEPT)(plain_text)


def runs(html: str) -> Iterator[Run]:
    return _runs(read_html(html), is_spoiler=False)


def _runs(parent: Element, *, is_spoiler: bool) -> Iterator[Run]:
    for child in parent.children:
        if isinstance(child, str):
            yield Run(unicodedata.normalize("NFC", child), is_spoiler)
            continue
        is_folded = is_spoiler or "spoiler" in child.classes
        gap = "" if child.tag in WITHIN_A_WORD else " "
        alt = unicodedata.normalize("NFC", child.attributes.get("alt", ""))
        yield Run(gap + alt, is_folded)
        yield from _runs(child, is_spoiler=is_folded)
        yield Run(gap, is_spoiler)
