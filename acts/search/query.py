"""What a reader typed, as terms. Quotation marks make a phrase, and nothing else is syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from django.db import connection

from acts.search.words import stem, words_of

QUERY_LIMIT = 300
TERM_LIMIT = 12
SHORTEST_PREFIX = 3
TEXTS_KEPT = 500
#: In characters: a name or a title, with its line.
SHORT = 400
QUOTES = re.compile('["“”„«»「」]')
POSSESSIVE = re.compile(r"(?<=\w)['’][sS]\W*$")


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]
    #: These very words in this order. Otherwise it is one word, with any ending.
    is_exact: bool
    #: One word that is still being typed, which is also found at the start of a longer one.
    is_prefix: bool = False

    FILTERS_BY = ("is_exact", "is_prefix", "in_words", "in_stems", "in_index")

    @property
    def stems(self) -> list[str]:
        return sorted({stem(word) for word in self.words})

    @property
    def in_words(self) -> str:
        """What to look for in a text's words, which have a space on each side."""
        return f" {' '.join(self.words)} " if self.is_exact else f" {self.words[0]}"

    @property
    def in_stems(self) -> str:
        return f" {self.stems[0]} "

    @property
    def in_index(self) -> str:
        """In the syntax of the database's full-text index. A stem holds no punctuation."""
        # The index holds only stems, and a word that is half typed may be past its own: "runni".
        start = self.words[0][: max(SHORTEST_PREFIX, len(self.words[0]) - 4)]
        if connection.vendor == "sqlite":
            every, or_start = " AND ".join(f'"{one}"' for one in self.stems), f' OR "{start}"*'
        else:
            every, or_start = " & ".join(f"'{one}'" for one in self.stems), f" | '{start}':*"
        return every + or_start if self.is_prefix else every

    def places_in(self, words: Sequence[str]) -> Iterator[range]:
        """Where it stands among some folded words."""
        first, size = self.words[0], len(self.words)
        for at, word in enumerate(words):
            if self.is_exact:
                if word == first and tuple(words[at : at + size]) == self.words:
                    yield range(at, at + size)
            elif stem(word) == stem(first) or (self.is_prefix and word.startswith(first)):
                yield range(at, at + 1)


def read_query(query: str) -> list[Term]:
    terms = []
    for number, part in enumerate(QUOTES.split(query)):
        is_quoted = number % 2 == 1
        for chunk in [part] if is_quoted else re.split(r"[\s,;、，]+", part):
            if words := words_of(chunk if is_quoted else POSSESSIVE.sub("", chunk)):
                terms.append(Term(tuple(words), is_exact=is_quoted or len(words) > 1))
    return list(dict.fromkeys(terms))


def as_typed(terms: Sequence[Term]) -> list[Term]:
    """For a search that runs at each key: any single word may be the start of a longer one."""
    return [replace(term, is_prefix=not term.is_exact) for term in terms]


def matches(terms: Sequence[Term], *texts: str) -> bool:
    """Whether each term is in one of the texts."""
    return all(any(_holds(text, term) for text in texts) for term in terms)


def _holds(text: str, term: Term) -> bool:
    words, stems = _read(text) if len(text) > SHORT else _read_short(text)
    if term.is_exact:
        return term.in_words in words
    return term.in_stems in stems or (term.is_prefix and term.in_words in words)


def _words_and_stems(text: str) -> tuple[str, str]:
    words = words_of(text)
    return f" {' '.join(words)} ", f" {' '.join(map(stem, set(words)))} "


# The same texts are read again at each key. Names are many, and must not push the notes out.
_read = lru_cache(TEXTS_KEPT)(_words_and_stems)
_read_short = lru_cache(10 * TEXTS_KEPT)(_words_and_stems)
