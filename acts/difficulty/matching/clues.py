"""Turns an order's words into weighted search terms."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acts.difficulty.matching.index import Features, Index
from acts.difficulty.matching.senses import lexicon, parts_of, phrases_in
from acts.difficulty.matching.words import placed_words, stem, vague_stems, word_class

#: A shared sense counts for less than the very word.
BY_SENSE = 0.7
DENIED = 0.5
MISSPELT = 0.55


@dataclass(frozen=True)
class Clue:
    """A word or phrase of the order, and each place in the text where it stands."""

    features: Features
    places: list[int]


def clues_in(folded: str, indexes: Sequence[Index], units_at: Collection[int | None]) -> list[Clue]:
    """A word at one of `units_at` is only a measure: "ten yards" has no courtyard in it."""
    placed = [pair for pair in placed_words(folded) if pair[0] not in word_class("filler")]
    stems = [stem(word) for word, _ in placed]
    clues: dict[str, Clue] = {}

    def note(name: str, features: Features, number: int, weight: float = 1.0) -> None:
        clue = clues.setdefault(name, Clue({}, []))
        clue.places.append(placed[number][1])
        for feature, strength in features.items():
            clue.features[feature] = max(strength * weight, clue.features.get(feature, 0))

    for start, _, phrase in phrases_in(stems):
        note(phrase, _senses(phrase), start)
    stop, denial = word_class("stop"), word_class("denial")
    read: dict[str, Features] = {}
    for number, (word, at) in enumerate(placed):
        if word not in stop and at not in units_at:
            features = read[word] = read.get(word) or _word(word, indexes)
            is_denied = number > 0 and placed[number - 1][0] in denial
            note(stems[number], features, number, DENIED if is_denied else 1.0)
    return list(clues.values())


def _word(word: str, indexes: Sequence[Index]) -> Features:
    term = stem(word)
    found = _senses(term)
    if term in vague_stems():
        found = {sense: weight / 2 for sense, weight in found.items()}
    elif not found:
        for part in parts_of(word):
            found |= {name: 0.8 * weight for name, weight in (_senses(part) | {part: 1.0}).items()}
        if len(term) >= 6 and not any(term in index.postings for index in indexes):
            for index in indexes:
                near = index.stems_by_initial.get(term[:2], [])
                if match := process.extractOne(term, near, scorer=OSA.distance, score_cutoff=1):
                    found[match[0]] = MISSPELT
    return found | {term: 1.0}


def _senses(term: str) -> Features:
    return {sense: BY_SENSE * weight for sense, weight in lexicon().senses.get(term, {}).items()}
