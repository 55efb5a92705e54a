"""Finds entries from the first letters of their words, typos and all."""

from bisect import bisect_left
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acts.difficulty.matching.index import Index, typed_words
from acts.difficulty.matching.senses import HINT, lexicon
from acts.difficulty.matching.words import fold, stem, word_class

MAX_QUERY = 120
MAX_WORDS = 6
IN_KEYWORDS = 0.7


def look_up(indexes: Sequence[Index], query: str, limit: int) -> list[int]:
    """The entries that have every word, or failing that the most of them, best first."""
    query = " ".join(fold(query[:MAX_QUERY]).split())
    words = typed_words(query)
    words = ([word for word in words if word not in word_class("stop")] or words)[:MAX_WORDS]
    ranked = []
    for index in indexes:
        scores: dict[int, float] = {}
        for word in words:
            found = _matches(index, word)
            found.update({e: found[e] + scores[e] for e in found.keys() & scores.keys()})
            scores |= found
        for entry in sorted(scores, key=scores.__getitem__, reverse=True)[: limit + 200]:
            situation = index.rulings[entry].situation
            score = scores[entry] + 0.2 * fold(situation).startswith(query)
            ranked.append((-score, entry in index.followed, len(situation), entry))
    ranked.sort()
    best = -ranked[0][0] // 10 if ranked else 0
    return [entry for score, *_, entry in ranked if -score // 10 == best][:limit]


def _matches(index: Index, word: str) -> dict[int, float]:
    """Ten points for having the word at all, and up to one more for having it closely."""
    vocabulary, alike = index.vocabulary, {}
    if len(word) >= 3 and not word.isdigit():
        typos = 1 if len(word) < 7 else 2
        near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=typos, limit=20)
        alike = {other: 0.7 - 0.1 * distance for other, distance, _ in near}
    if len(word) >= 4 and not word.isdigit():
        for other in _starting(vocabulary, word[0]):
            if OSA.distance(word, other[: len(word)], score_cutoff=1) <= 1:
                alike.setdefault(other, 0.45)
    exact = dict.fromkeys(_starting(vocabulary, word), 0.9)
    if word in index.spellings:
        # A word that is spelt right is no typo: "rain" should not bring "ruin".
        alike, exact[word] = {}, 1.0
    levels = [(0.75 * IN_KEYWORDS, set(index.postings.get(stem(word), ())))]
    for sense, weight in lexicon().senses.get(stem(word), {}).items():
        if weight > HINT:
            levels.append((0.2, set(index.postings.get(sense, ()))))
    for other, closeness in (alike | exact).items():
        named, keyed = index.spellings[other]
        levels += [(closeness, named), (closeness * IN_KEYWORDS, keyed)]
    found: dict[int, float] = {}
    for closeness, entries in sorted(levels, key=lambda level: level[0]):
        found.update(dict.fromkeys(entries, 10 + closeness))
    return found


def _starting(vocabulary: list[str], letters: str) -> list[str]:
    start = bisect_left(vocabulary, letters)
    return vocabulary[start : bisect_left(vocabulary, letters + "\U0010ffff", start)]
