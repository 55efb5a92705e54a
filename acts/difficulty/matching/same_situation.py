"""Whether two names are one situation, from their words and the model's vectors for them.

Nearness alone will not do: to the model, "Light rain" is nearer "Heavy rain" than "Drizzle".
"""

import re
from array import array
from dataclasses import dataclass
from functools import cache, lru_cache
from math import sqrt
from operator import mul

from acts.difficulty.matching.quantities import NUMBERS
from acts.difficulty.matching.senses import HINT, lexicon
from acts.difficulty.matching.words import likeness_of, lines_of, stem, word_class, words_of

NEAR_NAMES = 0.5
NEAR_WORDS = 0.6
#: A name with more telling words than this is matched by its likeness alone.
MOST_WORDS = 8
DENYING_PREFIXES = ("un", "non", "dis", "in", "im")


@dataclass(frozen=True)
class Embedded:
    situation: str
    whole: bytes
    #: The vectors of `words_to_embed`, end to end.
    words: bytes

    def vectors(self) -> dict[str, bytes]:
        size = len(self.whole)
        words = enumerate(words_to_embed(self.situation))
        return {word: self.words[n * size : (n + 1) * size] for n, word in words}


def words_to_embed(situation: str) -> list[str]:
    words = [word for word in dict.fromkeys(words_of(situation)) if word not in word_class("stop")]
    return words if len(words) <= MOST_WORDS else []


def signs_of(vector: bytes) -> bytes:
    bits = "".join("1" if byte > 127 else "0" for byte in vector)
    return int(bits, 2).to_bytes(len(vector) // 8 + 1)


def may_be_one(first: str, second: str) -> bool:
    """The checks that need no vector."""
    if _particulars(first) != _particulars(second):
        return False
    ours, theirs = (likeness_of(each).split(" / ") for each in (first, second))
    if len(ours) == len(theirs) > 1:
        # The same word in another role: "Guard chasing a thief", "Thief pursuing a guard".
        for place, part in enumerate(ours):
            moved = set(part.split()) - set(theirs[place].split())
            if any(moved & set(other.split()) for other in theirs):
                return False
    stems = [set(map(stem, words_to_embed(each))) for each in (first, second)]
    # With the same telling words, the small ones or the order tell: "at a rider", "as a rider".
    if not all(stems) or stems[0] == stems[1]:
        return False
    denied = [{prefix + term for term in each for prefix in DENYING_PREFIXES} for each in stems]
    return not (stems[0] & denied[1] or stems[1] & denied[0])


def are_one(first: Embedded, second: Embedded) -> bool:
    """They are near as wholes, and every word of each has its like in the other."""
    if not may_be_one(first.situation, second.situation):
        return False
    ours, theirs = first.vectors(), second.vectors()
    is_covered = _covers(ours, theirs) and _covers(theirs, ours)
    return is_covered and _cosine(first.whole, second.whole) >= NEAR_NAMES


def _covers(ours: dict[str, bytes], theirs: dict[str, bytes]) -> bool:
    known = set().union(*map(_meanings, ours))
    return all(
        _meanings(word) & known or any(_cosine(vector, own) >= NEAR_WORDS for own in ours.values())
        for word, vector in theirs.items()
    )


def _meanings(word: str) -> set[str]:
    senses = {name for name, w in lexicon().senses.get(stem(word), {}).items() if w > HINT}
    return senses | {stem(word), _steps().get(word, word)}


@lru_cache(2_000)
def _particulars(situation: str) -> set[str]:
    """Its numbers, and its words of degree, direction and denial."""
    words = words_of(situation)
    numbers = {str(NUMBERS[word]) for word in words if word in NUMBERS}
    steps = {_steps()[word] for word in words if word in _steps()}
    return numbers | steps | set(re.findall(r"[0-9]+", situation))


@cache
def _steps() -> dict[str, str]:
    """For each word of a scale, its step."""
    steps = (step.split() for line in lines_of("opposites.txt") for step in line.split("/"))
    return {word: f"={step[0]}" for step in steps for word in step}


def _cosine(first: bytes, second: bytes) -> float:
    return _dot(first, second) / (_length(first) * _length(second))


@lru_cache(2_000)
def _length(vector: bytes) -> float:
    return sqrt(_dot(vector, vector))


def _dot(first: bytes, second: bytes) -> int:
    return int(sum(map(mul, array("b", first), array("b", second))))
