"""Spots a pair of tags that the site does not know. However badly spelt, they open and close."""

import re
from collections.abc import Iterator

from kh_site.prose.names import Names
from kh_site.prose.tags import HARMLESS, HIDERS

#: These are harmless until a name follows: "[p Isolde]".
_HIDING_BY_NAME = {"p", "h", "spoiler", "spoilers", "sblock", *HIDERS}
_TAG = re.compile(
    r"(?P<bracket>[\[{<]) {0,3}+(?P<slash>[/\\] {0,3}+)?(?P<word>[^\W\d_]{0,20}+)"
    r"(?P<rest>[^\[\]{}<>\n]{0,80}+)[\]}>]"
)
_LEAD_IN = re.compile(r"(?i)^[ :-]*+(?:(?:to|for) )?")


def unknown_pairs(text: str, names: Names) -> Iterator[tuple[int, str]]:
    """Where each pair starts, and its two tags."""
    by_initial: dict[str, re.Match[str]] = {}
    # The last that could open anything, and the last that names a reader.
    shaped = addressed = None
    for tag in _TAG.finditer(text):
        word, rest = tag["word"].lower(), tag["rest"].strip()
        # Angle brackets are also HTML, which is shown as typed.
        is_square = tag["bracket"] != "<"
        if _is_closer(tag):
            if is_square and word not in HARMLESS:
                opener = by_initial.get(word[:1]) or shaped or addressed
            else:
                opener = addressed if addressed and addressed["word"].lower() == word else None
            if opener:
                yield opener.start(), f"{opener[0]}…{tag[0]}"
        elif word == "end" and addressed and addressed["word"].lower().startswith(rest.lower()):
            yield addressed.start(), f"{addressed[0]}…{tag[0]}"
        elif word in HARMLESS:
            if word in _HIDING_BY_NAME and not rest.startswith("=") and _is_reader(rest, names):
                addressed = tag
        elif word and tag[0].lower() != "[x]":  # a ticked box, whose half is "[/]"
            if _is_reader(rest, names) or _is_reader(tag[0][1:-1], names):
                addressed = tag
            if is_square:
                by_initial[word[0]] = tag
                shaped = shaped if _is_an_aside(rest) else tag


def _is_closer(tag: re.Match[str]) -> bool:
    # As in [/psst], [/], [\psst] and [psst/].
    rest = tag["rest"].strip()
    if tag["slash"] is None:
        return bool(tag["word"]) and rest == "/"
    if tag["slash"].startswith("/"):
        return bool(tag["word"]) or not rest
    return bool(tag["word"]) and not rest


def _is_reader(words: str, names: Names) -> bool:
    return names.is_reader(_LEAD_IN.sub("", words))


def _is_an_aside(rest: str) -> bool:
    """Whether a sentence goes on from the first word, as in "[she nods]", and not a name."""
    return bool(rest) and not rest.startswith("=") and (" " in rest or rest.islower())
