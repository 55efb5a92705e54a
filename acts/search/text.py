"""The text of a passage's HTML. The index and the snippets both read it, and so agree."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

# The sanitiser's output is regular: brackets in text are escaped, and every value is quoted.
PIECE = re.compile(r'<(/?)(\w+)((?:[^>"]|"[^"]*")*+)>|[^<]+')
ALT = re.compile(r'\balt="([^"]*)"')
WITHIN_A_WORD = {"a", "code", "em", "s", "span", "strong", "sub", "sup", "u"}


class Run(NamedTuple):
    text: str
    is_spoiler: bool


def plain_text(html: str) -> str:
    return "".join(run.text for run in runs(html))


def runs(html: str) -> Iterator[Run]:
    spoiler_tag, depth = "", 0
    for piece in PIECE.finditer(html):
        closing, tag, attributes = piece.groups()
        if tag is None:
            yield Run(_decoded(piece[0]), depth > 0)
            continue
        if depth and tag == spoiler_tag:
            depth += -1 if closing else 1
        elif not depth and 'class="spoiler"' in attributes:
            spoiler_tag, depth = tag, 1
        if tag == "img" and (alt := ALT.search(attributes)):
            yield Run(f" {_decoded(alt[1])} ", depth > 0)
        elif tag not in WITHIN_A_WORD:
            yield Run(" ", depth > 0)


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFC", unescape(text))
