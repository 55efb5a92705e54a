"""Cuts an order into the pieces that the model reads."""

import re
from collections.abc import Iterable

from acts.difficulty.matching.words import MAX_TEXT, word_class, words_of

#: A longer sentence is cut, since the model reads only so far.
LONGEST = 60
PASSAGE = 3
#: Of each kind of piece, so that no order takes more than a few seconds.
MOST = 400

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?…])[\"”’']?\s+|\n+")


def views_of(order: str, cast: Iterable[str] = ()) -> list[list[str]]:
    """Its sentences, and every three sentences in a row.

    The situation is often one sentence of a long order, and as often spread over a few.
    `cast` has the names of the Characters, which are not read.
    """
    sentences = []
    for sentence in _SENTENCE_END.split(_unnamed(order[:MAX_TEXT], cast)):
        words = sentence.split() if words_of(sentence) else []
        sentences += [" ".join(words[at : at + LONGEST]) for at in range(0, len(words), LONGEST)]
    starts = range(max(len(sentences) - PASSAGE, 0) + 1)
    passages = [" ".join(sentences[at : at + PASSAGE]) for at in starts]
    if set(words_of(" ".join(sentences))) <= word_class("stop"):
        return []
    return [list(dict.fromkeys(view))[:MOST] for view in (sentences, passages)]


def _unnamed(text: str, cast: Iterable[str]) -> str:
    """To the model any name is near "Gale" or "Parry", and it is in all its Character's orders.

    Only the capitalised word is the name, so a Character called Frost leaves "the frost" alone.
    """
    words = {word for name in cast for word in _WORD.findall(name)}
    words = {word.capitalize() if word.islower() else word for word in words if len(word) > 1}
    words = {word for word in words if word.casefold() not in word_class("stop")}
    if not words:
        return text
    one = "|".join(map(re.escape, sorted(words)))
    named = re.compile(rf"@?\b(?:{one})(?: (?:{one}))*\b([’']s\b)?")
    return named.sub(lambda found: "their" if found[1] else "they", text)
