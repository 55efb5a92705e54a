"""What counts as a word, decided here and not by the database, so that both databases agree."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import snowballstemmer

from kh_site.prose.names import PLAIN_LETTERS

#: Longer words are told apart by this much of their start.
LONGEST_WORD = 60
#: Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean. No space marks the end of each word,
#: so every character is one, and a word is looked for as a phrase.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003134f"
)
FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
EMOJI = "[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff]"
#: Soft hyphens and joiners, which sit unseen inside words.
UNSEEN = "\u00ad\u200c\u200d\u2060"
#: Accents, the vowel points of Hebrew and Arabic, and whatever else decomposing a letter leaves.
IGNORED = re.compile(
    f"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f\u02bc{UNSEEN}"
    r"\s\x00-/:-`{-\x7f]"
)


class Word(NamedTuple):
    folded: str
    start: int
    end: int


def words_of(text: str) -> list[str]:
    found = _pattern().findall(unicodedata.normalize("NFC", text))
    return list(filter(None, map(fold, found)))


def placed_words(text: str) -> Iterator[Word]:
    """The same words and where they stand, in text that is already in normal form C."""
    for match in _pattern().finditer(text):
        if folded := fold(match[0]):
            yield Word(folded, *match.span())


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    """Without case or accents: José is jose."""
    bare = IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(PLAIN_LETTERS)[:LONGEST_WORD]


@lru_cache(maxsize=20_000)
def stem(folded: str) -> str:
    """What "climb", "climbs" and "climbing" share."""
    if not (folded.isascii() and folded.isalpha()):
        return folded
    # A stemmer keeps its place in the word, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(folded))


@cache
def _pattern() -> re.Pattern[str]:
    # To `\w`, the vowel signs of Hindi and its kin are not part of a word.
    marks = "".join(c for c in map(chr, range(0x300, 0xFFFF)) if unicodedata.category(c)[0] == "M")
    marks += "\uff9e\uff9f"
    letters = rf"[^\W_{UNSPACED}]"
    return re.compile(
        rf"{letters}+(?:[{marks}{UNSEEN}]+{letters}*)*|(?=\w)[{UNSPACED}][{marks}]*|{FLAG}|{EMOJI}"
    )
