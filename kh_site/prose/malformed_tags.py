"""Spots a try at a secret that is not a proper private tag, and leaves "[sic]" alone."""

import re
import unicodedata
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kh_site.prose.labels import secret_labels
from kh_site.prose.names import Names, fold
from kh_site.prose.unknown_tags import unknown_pairs

#: What other sites call a private passage.
_ELSEWHERE = {"note", "notes", "whisper", "secret", "hide", "hidden", "priv", "pvt", "pm", "dm"}
_ELSEWHERE |= {"prvt", "gm", "gmonly", "to", "only", "w", "tell", "msg"}
#: Those that nobody puts in square brackets for any other reason.
_TELLING = {"secret", "hide", "priv", "prvt", "pvt", "gmonly"}
_TAKE_A_NAME = ("quote", "author", "spoiler", "sblock", "color", "colour", "url", "font", "npc")

_BRACKETED = re.compile(
    r"(?P<bracket>[\[<{(【]) {0,3}(?P<slash>[/\\] {0,3})?(?P<word>[^\W\d_]{1,20}+)(?!\d)"
    r"(?=(?P<rest>[^\[\]<>{}()【】\n]{0,80}+)(?P<end>[\]>})】]?))"
)
# A tag with a stray key struck in the middle of its word.
_BROKEN = re.compile(r"\[(?P<word>[^\[\]]{4,10}?)(?P<names>=[^\[\]]{0,80}+)?\]")
_NAMING = re.compile(r"=[^=\[\]\n]{1,80}+\]")
_UNOPENED = re.compile(
    r"(?<![\w?&/=.-])(?:private|note) ?=[^\[\]\n]{0,80}+\]|/(?:private|note)\]|\bprivate\](?!\()",
    re.I,
)
_ADDRESSED = re.compile(
    r"(?:^[ \t]*+private (?:to|for) |(?<![\w?&/])private ?=)(?=(?P<rest>[^\n]{0,80}))",
    re.I | re.M,
)
_LEAD_IN = re.compile(r"(?i)[\s=:,\-–—\"'“‘@]*+(?:(?:to|for) )?[\s\"'“‘@]*+")


_FORMATTING = re.compile(r"[*_~`]|\[/?[bius]\]", re.I)


class MalformedTag(NamedTuple):
    #: The text as it was searched, which has the same lines as the text that was given.
    within: str
    at: int
    text: str


def find_malformed_tag(text: str, names: Names) -> MalformedTag | None:
    """The first try at a secret in a text whose proper tags have been taken out."""
    text = _FORMATTING.sub("", _as_seen(text))
    for found in _BRACKETED.finditer(text):
        if _is_malformed(found, names):
            return MalformedTag(text, found.start(), found[0] + found["rest"][:40] + found["end"])
    for found in _BROKEN.finditer(text):
        if _is_broken_tag(found, names):
            return MalformedTag(text, found.start(), found[0])
    for found in _ADDRESSED.finditer(text):
        if _addresses(found["rest"], names):
            return MalformedTag(text, found.start(), (found[0] + found["rest"][:20]).strip())
    for found in _NAMING.finditer(text):
        before = text[max(0, found.start() - 12) : found.start()].lower().rstrip()
        if not before.endswith(_TAKE_A_NAME) and _addresses(found[0], names):
            return MalformedTag(text, found.start(), before.rpartition(" ")[2] + found[0])
    for found in _UNOPENED.finditer(text):
        # "[in private]" has its opening bracket.
        before = text[max(0, found.start() - 80) : found.start()]
        if found[0].lower() != "private]" or before.rfind("[") <= before.rfind("]"):
            return MalformedTag(text, found.start(), found[0])
    others = chain(secret_labels(text, names), unknown_pairs(text, names))
    return next((MalformedTag(text, at, words) for at, words in others), None)


def _is_malformed(found: re.Match[str], names: Names) -> bool:
    word, rest = fold(found["word"]), found["rest"].strip()
    typos = OSA.distance(word, "private", score_cutoff=2)
    is_square = found["bracket"] in "[【"
    word = next((w for w in ("secret", "whisper") if _is_a_swap_of(word, w)), word)
    is_secret_word = typos <= 2 or word in _ELSEWHERE or word.startswith("private")
    if rest.startswith("="):
        is_named = is_square and word not in _TAKE_A_NAME and _addresses(rest, names)
        return is_secret_word or is_named or (is_square and _is_nearly_note(word))
    if found["slash"]:
        return (is_square or not rest) and (is_secret_word or _is_nearly_note(word))
    if found["bracket"] == "(":
        is_headed = rest.lower().startswith(("to ", "for ", ":"))
        return word in ("private", "secret") and is_headed and _addresses(rest, names)
    if is_square and (typos == 0 or (typos == 1 and word != "primate")):
        return True
    run_together = re.fullmatch(r"(?:private|note)(.+)", word)
    if is_square and run_together and _addresses(run_together[1], names):
        return True
    if is_square and rest.startswith("|"):
        # As a link, "[[secret|the butler did it]]" would show its second half to everyone.
        return is_secret_word and word not in ("pirate", "primate")
    if not rest or rest == "/":
        is_unfinished = word == "note" and found["end"] != "]"
        return word == "private" or is_unfinished or (is_square and word in _TELLING)
    if word in ("to", "only", "tell", "gm", "dm", "pirate", "primate"):
        return False
    return is_square and is_secret_word and _addresses(rest, names, only=word.startswith("note"))


def _is_broken_tag(found: re.Match[str], names: Names) -> bool:
    word = found["word"].lower()
    if word.isalpha():
        return False
    letters = "".join(filter(str.isalpha, word))
    is_tag_like = "/" in word or _addresses(found["names"] or "", names)
    is_nearly_private = OSA.distance(letters, "private", score_cutoff=1) <= 1
    return is_nearly_private or (is_tag_like and _is_nearly_note(letters))


def _is_a_swap_of(typed: str, word: str) -> bool:
    return sorted(typed) == sorted(word) and OSA.distance(typed, word) == 1


def _is_nearly_note(word: str) -> bool:
    return OSA.distance(word, "note", score_cutoff=1) <= 1


def _addresses(rest: str, names: Names, *, only: bool = False) -> bool:
    """Whether this starts with a Character's name. With `only`, no sentence may go on from it."""
    lead_in = _LEAD_IN.match(rest)
    rest = rest[lead_in.end() :] if lead_in else rest
    found = names.opening(rest)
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
