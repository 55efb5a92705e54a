"""What a reader typed, as terms. Quotation marks make a phrase, and nothing else is syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from acts.search.words import stem, words_of

QUERY_LIMIT = 300
TERM_LIMIT = 12
QUOTES = re.compile('["“”„«»「」]')
POSSESSIVE = re.compile(r"(?<=\w)['’][sS]\W*$")


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]
    #: These very words in this order. Otherwise it is one word, with any ending.
    is_exact: bool

    @property
    def stems(self) -> list[str]:
        return sorted({stem(word) for word in self.words})

    def places_in(self, words: Sequence[str]) -> Iterator[range]:
        """Where it stands among some folded words."""
        first, size = self.words[0], len(self.words)
        for at, word in enumerate(words):
            if self.is_exact:
                if word == first and tuple(words[at : at + size]) == self.words:
                    yield range(at, at + size)
            elif stem(word) == stem(first):
                yield range(at, at + 1)


def read_query(query: str) -> list[Term]:
    terms = []
    for number, part in enumerate(QUOTES.split(query)):
        is_quoted = number % 2 == 1
        for chunk in [part] if is_quoted else re.split(r"[\s,;、，]+", part):
            if words := words_of(chunk if is_quoted else POSSESSIVE.sub("", chunk)):
                terms.append(Term(tuple(words), is_exact=is_quoted or len(words) > 1))
    return list(dict.fromkeys(terms))


def matches(terms: Sequence[Term], text: str) -> bool:
    words = words_of(text)
    return all(any(term.places_in(words)) for term in terms)
