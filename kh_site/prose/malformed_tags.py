"""Spots a try at a secret that is not a proper tag, and leaves "[sic]" alone.

There are four signs of one: a word like "private" in a bracket, a tag that is given a reader's
name, a pair of tags that the site does not know (`unknown_tags`), and a promise (`labels`).
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kh_site.prose.labels import secret_labels
from kh_site.prose.names import Names, fold
from kh_site.prose.tags import HIDERS, TAGS
from kh_site.prose.unknown_tags import unknown_pairs

#: Words that nobody puts in square brackets for any other reason.
_TELLING = {"secret", "hide", "priv", "prvt", "pvt", "gmonly"}
#: Words that promise a secret once a name follows.
_ADDRESSING = {*_TELLING, "note", "notes", "whisper", "hidden", "pm", "w", "msg"}
#: These do so only after an equals sign, as "[to Bram]" is a stage direction.
_ASSIGNING = {"to", "only", "tell", "gm", "dm", "lang", "tongue"}
_TAKE_ANY_TITLE = {*TAGS, "author", "name", "say", "user", "mention", "fieldset"} - {*HIDERS}

_BRACKETED = re.compile(
    r"(?P<bracket>[\[<{(【]) {0,3}(?P<slash>[/\\] {0,3})?(?P<word>[^\W\d_]{1,20}+)(?!\d)"
    r"(?=(?P<rest>[^\[\]<>{}()【】\n]{0,80}+)(?P<end>[\]>})】]?))"
)
# A tag with a stray key struck in the middle of its word.
_BROKEN = re.compile(r"\[(?P<word>[^\[\]]{4,10}?)(?P<names>=[^\[\]]{0,80}+)?\]")
_UNOPENED = re.compile(
    r"(?<![\w?&/=.-])(?:private|note|language) ?=[^\[\]\n]{0,80}+\]|/(?:private|note|language)\]"
    r"|(?:^|(?<=\]))[^\[\]\n]*?\b(?P<bare>private\])(?!\()",
    re.I | re.M,
)
_NAMED = re.compile(
    r"(?:^[ \t]*+private (?:to|for) |(?<![\w?&/])private ?=)(?=(?P<line>[^\n]{0,80}))"
    r"|(?<![^\W\d_])(?P<tag>[^\W\d_]{0,20}+) ?=(?=(?P<value>[^=\[\]\n]{1,80}+)\])",
    re.I | re.M,
)
_LEAD_IN = re.compile(r"(?i)[\s=:,\-–—\"'“‘@]*+(?:(?:to|for) )?[\s\"'“‘@]*+")
_THE_CREATORS = re.compile(r"(?i)(?:the )?(?:gm|dm|creator)s?\b")
_FORMATTING = re.compile(r"[*_~`]|\[/?[bius]\]", re.I)
#: The words of a link, or a picture's description.
_DESCRIPTION = re.compile(r"\[([^\[\]=\n]{0,400}+)\](?=\((?:https?:|/))")

Found = Iterator[tuple[int, str]]


class MalformedTag(NamedTuple):
    #: The text as it was searched, which has the same lines as the text that was given.
    within: str
    at: int
    text: str


def find_malformed_tag(text: str, names: Names) -> MalformedTag | None:
    """The first try at a secret in a text whose proper tags have been taken out."""
    text = _DESCRIPTION.sub(r"(\1)", _FORMATTING.sub("", _as_seen(text)))
    signs = (_secret_words, _named_tags, secret_labels, unknown_pairs)
    found = chain.from_iterable(sign(text, names) for sign in signs)
    return next((MalformedTag(text, at, words) for at, words in found), None)


def _secret_words(text: str, names: Names) -> Found:
    for found in _BRACKETED.finditer(text):
        if _is_malformed(found, names):
            yield found.start(), found[0] + found["rest"][:40] + found["end"]
    for found in _BROKEN.finditer(text):
        word = found["word"].lower()
        letters = "".join(filter(str.isalpha, word))
        is_tag_like = "/" in word or _addresses(found["names"] or "", names)
        is_near = _is_near(letters, "private") or (is_tag_like and _is_near(letters, "note"))
        if letters != word and (is_near or (found["names"] and _is_near(letters, "language"))):
            yield found.start(), found[0]
    for found in _UNOPENED.finditer(text):
        yield found.start(), found["bare"] or found[0]


def _named_tags(text: str, names: Names) -> Found:
    for found in _NAMED.finditer(text):
        tag, named = (found["tag"] or "").lower(), found["value"] or found["line"]
        if tag not in _TAKE_ANY_TITLE and _addresses(named, names):
            yield found.start(), (found[0] + named[:20]).strip()


def _is_malformed(found: re.Match[str], names: Names) -> bool:
    word, rest, is_square = fold(found["word"]), found["rest"].strip(), found["bracket"] in "[【"
    word = next((w for w in ("secret", "whisper") if sorted(word) == sorted(w)), word)
    is_private = word.startswith("private") or (_is_near(word, "private") and word != "primate")
    if rest.startswith("=") or found["slash"]:
        is_tag = rest.startswith("=") or is_square or not rest
        is_near = _is_near(word, "private", 2) or _is_near(word, "language", 2)
        is_near |= _is_near(word, "note") and (is_square or bool(found["slash"]))
        return is_tag and (is_private or is_near or word in _ADDRESSING | _ASSIGNING)
    if found["bracket"] == "(":
        is_headed = rest.lower().startswith(("to ", "for ", ":"))
        return word in ("private", "secret") and is_headed and _addresses(rest, names)
    if not is_square:
        return word == "private" and not rest.strip("/")
    if (_is_near(word, "private") and word != "primate") or (
        word == "language" and rest[:1].isupper()
    ):
        return True
    if (run_together := re.fullmatch(r"(?:private|note)(.+)", word)) and not rest:
        return _addresses(run_together[1], names)
    if not rest.strip("/"):
        return word in _TELLING or (word == "note" and found["end"] != "]")
    # As a link, "[[secret|the butler did it]]" would show its second half to everyone.
    is_addressed = rest.startswith("|") or _addresses(rest, names, only=word.startswith("note"))
    return is_addressed and (
        is_private or word in _ADDRESSING or (rest[0] == "|" and word in _ASSIGNING)
    )


def _is_near(typed: str, word: str, slips: int = 1) -> bool:
    return OSA.distance(typed, word, score_cutoff=slips) <= slips


def _addresses(rest: str, names: Names, *, only: bool = False) -> bool:
    """Whether this starts with a Character's name. With `only`, no sentence may go on from it."""
    lead_in = _LEAD_IN.match(rest)
    rest = rest[lead_in.end() :] if lead_in else rest
    found = names.opening(rest)
    if not only and _THE_CREATORS.match(rest):
        return True
    return found is not None and not (only and re.match(r"['’]s| (?!and )\w", rest[found[0] :]))


def _as_seen(text: str) -> str:
    """With wide brackets and letters made ordinary, and without what cannot be seen."""
    if text.isascii():
        return text
    swaps: dict[int, str | None] = {}
    for letter in set(text):
        if unicodedata.category(letter) == "Cf":
            swaps[ord(letter)] = None
        elif len(plain := unicodedata.normalize("NFKC", letter)) == 1:
            swaps[ord(letter)] = plain
    return text.translate(swaps)
