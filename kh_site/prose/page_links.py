"""Links to a Character or a lore page: `[[Baron Aldous]]` and `[[Baron Aldous|the baron]]`.

What a link names may be a secret, so it is kept out of a passage's HTML, text and source. The
HTML has only a numbered place round the words, which is filled or emptied for each reader.
"""

import re
from collections.abc import Callable

from kh_site.prose.limits import LINKS_LIMIT, ProseError
from kh_site.prose.tree import Block, Run, has

#: Said before a name, where a Character and a lore page have the same.
CHARACTER, LORE = "character", "lore"
#: For the tokeniser. Asides, dice, numbers and Markdown's `[[1]](address)` are left alone.
PATTERN = r"""\[\[(?![ ]?OOC\b|/|[ ]?\d{0,3}d\d)(?=[^\[\]|\n]{0,130}?[^\W\d_])
    (?P<named>[^\[\]|\n]{1,140}+)(?:\|(?P<words>[^\[\]|\n]{0,200}+))?\]\](?!\((?:https?:|/))"""
LINK = re.compile(PATTERN, re.I | re.X)

_KIND = re.compile(rf"({CHARACTER}|{LORE}):(?=\S)", re.I | re.A)
_PLACE = re.compile(r'<span data-link="(\d+)">([^<]*)</span>')


def split_kind(named: str) -> tuple[str, str]:
    """The kind that was asked for, if any, and the name."""
    kind = _KIND.match(named)
    return (kind[1].lower(), named[kind.end() :]) if kind else ("", named)


def link_run(named: str, words: str) -> Run:
    named = " ".join(named.split())
    return Run(" ".join(words.split()) or split_kind(named)[1], link=named)


def number_links(blocks: list[Block]) -> tuple[list[Block], tuple[str, ...]]:
    """The blocks with a number in place of what each link names, and those names in order."""
    numbers: dict[str, int] = {}

    def numbered(run: Run) -> Run:
        if not run.link:
            return run
        # One link cannot stand inside another.
        if has(run.marks, "url") or not run.text.strip():
            return run._replace(link="")
        return run._replace(link=str(numbers.setdefault(run.link, len(numbers))))

    blocks = [block._replace(runs=list(map(numbered, block.runs))) for block in blocks]
    return blocks, tuple(numbers)


def check_count(count: int) -> None:
    if count > LINKS_LIMIT:
        raise ProseError(
            f"That links to {count:,} Characters and lore pages, and a post takes {LINKS_LIMIT} "
            "at most."
        )


def has_links(html: str) -> bool:
    return "<span data-link=" in html


def anchor(address: str, html: str) -> str:
    return f'<a class="linked" href="{address}">{html}</a>'


def fill_links(html: str, address_of: Callable[[int], str | None]) -> str:
    """Each place becomes a link if its number has an address, and otherwise its words alone."""

    def filled(place: re.Match[str]) -> str:
        address = address_of(int(place[1]))
        return anchor(address, place[2]) if address else place[2]

    return _PLACE.sub(filled, html)


def without_links(html: str) -> str:
    """The HTML that the same words would have had without their brackets."""
    return _PLACE.sub(r"\2", html) if has_links(html) else html
