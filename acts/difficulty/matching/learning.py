"""What the orders on which an entry was used say about a new one."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt

from acts.difficulty.matching.words import terms_of, vague_stems

#: Two orders with this share of their words in common are about the same thing.
ALIKE = 0.4

#: An entry's id, the stems of an order on which it was used, and the name of its Character.
Lesson = tuple[int, str, str | None]


def learned_from(lessons: Sequence[Lesson], terms: set[str]) -> dict[int, float]:
    """How like each entry's past orders this one is, from 0 to 1.

    A word tells as much as it is peculiar to the entry. But a Character's name, gear and habits
    are in their orders wherever they go. So names tell nothing, and a word that only one
    Character has used, however often, tells only as far as the two orders are alike.
    """
    names = {term for name in {name for *_, name in lessons} for term in terms_of(name or "")}
    terms = terms - vague_stems() - names
    orders: dict[tuple[str, str | None], set[int]] = defaultdict(set)
    for entry, words, character in lessons:
        orders[words, character].add(entry)
    counts: Counter[str] = Counter()
    users: dict[tuple[int, str], list[str | None]] = defaultdict(list)
    closest: dict[int, float] = defaultdict(float)
    for (words, character), entries in orders.items():
        past = words.split()
        shared = terms.intersection(past)
        if not shared:
            continue
        likeness = min(1, len(shared) / sqrt(len(terms) * len(past)) / ALIKE) ** 2
        counts.update(shared)
        for entry in entries:
            closest[entry] = max(closest[entry], likeness)
            for term in shared:
                users[entry, term].append(character)
    signs = defaultdict(list)
    for (entry, term), characters in users.items():
        peculiar, voices = len(characters) / counts[term], len(set(characters))
        signs[entry].append((peculiar * (voices - 1 + closest[entry]) / (voices + 0.7)) ** 2)
    return {entry: min(1, sum(heapq.nlargest(4, each)) / 1.5) for entry, each in signs.items()}
