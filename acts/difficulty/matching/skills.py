"""Which of a Character's Skills an order names, or hints at."""

from functools import lru_cache

from acts.difficulty.matching.index import Index
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.matching.words import MAX_TEXT, terms_of
from acts.difficulty.ruling import Ruling


@lru_cache(128)  # the desk draws one order many times
def skills_in(
    text: str, names: tuple[str, ...], scores: tuple[float, ...] | None = None
) -> tuple[str, ...]:
    """Likeliest first: those that it names, in any form of the word, and then the hints.

    `scores` are the model's, one for each name.
    """
    if not text or not names:
        return ()
    said = set(terms_of(text[:MAX_TEXT]))
    named = [name for name in names if (terms := terms_of(name)) and said.issuperset(terms)]
    index = Index({number: Ruling(name, 0) for number, name in enumerate(names)})
    hinted = suggest([index], text, near=dict(enumerate(scores or ())))
    return tuple(dict.fromkeys(named + [names[one.id] for one in hinted]))
