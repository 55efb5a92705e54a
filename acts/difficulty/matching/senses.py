"""What words mean to adventure prose, from the lexicon files.

A sense is a line: `names: other words for it / things that imply it`, each a list with commas.
An entry has a sense through a name or another word for it. An order has it through any of them.
"""

from dataclasses import dataclass, field
from functools import cache, lru_cache

from acts.difficulty.matching.words import LEXICON, lines_of, stem, word_class, words_of

NAME, SYNONYM, HINT = 1.0, 0.85, 0.5
SHORTEST_PART = 3


@dataclass
class Lexicon:
    #: By stem, or by stems joined with spaces: each sense and how surely it is meant.
    senses: dict[str, dict[str, float]] = field(default_factory=dict)
    #: Every opening of a phrase, so that a search for one can stop early.
    openings: set[str] = field(default_factory=set)


@cache
def lexicon() -> Lexicon:
    found, filler = Lexicon(), word_class("filler")
    for path in sorted(LEXICON.glob("senses-*.txt")):
        for line in lines_of(path.name):
            names, _, rest = line.partition(":")
            synonyms, _, hints = rest.partition("/")
            sense = "#" + names.split(",")[0]
            for items, weight in ((hints, HINT), (synonyms, SYNONYM), (names, NAME)):
                for item in items.split(","):
                    if stems := [stem(word) for word in words_of(item) if word not in filler]:
                        found.senses.setdefault(" ".join(stems), {})[sense] = weight
                        found.openings.update(" ".join(stems[:n]) for n in range(1, len(stems)))
    return found


def phrases_in(stems: list[str]) -> list[tuple[int, int, str]]:
    """Each of the lexicon's phrases in a run of stems, as (start, end, phrase)."""
    known, found = lexicon(), []
    for start, phrase in enumerate(stems):
        end = start + 1
        while phrase in known.openings and end < len(stems):
            phrase, end = f"{phrase} {stems[end]}", end + 1
            if phrase in known.senses:
                found.append((start, end, phrase))
    return found


@lru_cache(maxsize=20_000)
def parts_of(word: str) -> tuple[str, ...]:
    """The stems in a compound that the lexicon lacks: "rainswept" has "rain" and "sweep"."""
    known = lexicon().senses
    if stem(word) in known or not 7 <= len(word) <= 20 or word.endswith("less"):
        return ()
    for cut in range(len(word) - SHORTEST_PART, SHORTEST_PART - 1, -1):
        first, second = stem(word[:cut]), stem(word[cut:])
        if first in known and (second in known or word[cut:] in word_class("ending")):
            return (first, second)
    return ()
