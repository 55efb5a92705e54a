"""Reads an order, and says which entries a Creator is likely to reach for."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import log

from acts.difficulty.matching.clues import Clue, clues_in
from acts.difficulty.matching.index import Features, Index, features_of, ideas_in
from acts.difficulty.matching.learning import Lesson, learned_from
from acts.difficulty.matching.quantities import Quantity, quantities_in
from acts.difficulty.matching.senses import HINT, lexicon
from acts.difficulty.matching.units import convert, unit_called
from acts.difficulty.matching.words import MAX_TEXT, fold, stem, terms_of, vague_stems, word_class
from acts.difficulty.ruling import Ruling
from kh_site.numbers import amount

SHOWN = 5
#: A quick pass over this many postings, rarest first, picks the few that are weighed with care.
POSTINGS_READ = 4_000
WEIGHED = 40
#: Each further clue to one entry counts for this much of the one before.
FADE = 0.5
WEAKEST = 0.1
#: A faint score, in itself and beside the best, is shown only in the first few places.
FAINT, FAINT_PLACES = 0.4, 3
#: Under this share of the best score it is not shown at all.
DWARFED = 0.15
MEASURED = 0.4
LEARNED = 1.1
OWN_LAND = 1.15

#: With the model, an entry scores its nearness, and this much of its words' score up to a limit.
WORDS, WORDS_LIMIT = 0.15, 1.5
#: The best must score this much, or nothing fits: for a dozen entries, and for a few hundred.
FITS_FEW, FITS_MANY = 0.15, 0.21
FEW, MANY = 12, 240
#: The rest are shown down to this score.
LEAST = 0.1
#: The model reads only an entry's name. A keyword, or a lesson this strong, makes it this near.
LESSON, TAUGHT = 0.15, 0.27


@dataclass(frozen=True)
class Suggestion:
    id: int
    situation: str
    quantity: str


def suggest(
    indexes: Sequence[Index],
    text: str,
    lessons: Sequence[Lesson] = (),
    near: Mapping[int, float] | None = None,
) -> list[Suggestion]:
    """Five at most: the Land's own, then those that it follows, each best first.

    `near` is the model's score for the entries nearest to the order, if it has read it.
    """
    folded = fold(text[:MAX_TEXT])
    quantities = quantities_in(folded)
    clues = clues_in(folded, indexes, {each.unit_at for each in quantities})
    heard: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, clue in enumerate(clues):
        for feature, weight in clue.features.items():
            heard[feature].append((number, weight))
    measures = {f"@{each.unit.measures if each.unit else 'count'}" for each in quantities}
    rarity = _rarity(indexes, [*heard, *measures])
    learned = learned_from(lessons, set(terms_of(folded)))

    familiar = heapq.nlargest(10, learned, learned.__getitem__)

    nearest = heapq.nlargest(WEIGHED // 2, near, near.__getitem__) if near else []
    farthest = min(near.values()) if near else 0

    ranked = []
    for entry in {*_shortlist(indexes, heard, rarity), *familiar, *nearest}:
        index = next((index for index in indexes if entry in index.rulings), None)
        if index is None:
            continue
        ruling, is_followed = index.rulings[entry], entry in index.followed
        features = features_of(ruling)
        evidence: dict[int, float] = {}
        for feature in features.keys() & heard.keys():
            for number, weight in heard[feature]:
                strength = weight * features[feature] * rarity[feature]
                evidence[number] = max(strength, evidence.get(number, 0))
        strongest = heapq.nlargest(5, evidence, evidence.__getitem__)
        score = sum(evidence[number] * FADE**rank for rank, number in enumerate(strongest))
        score *= 0.6 + 0.6 * _coverage(ruling, heard)
        quantity = _quantity(ruling, features, quantities, [clues[n] for n in strongest[:2]])
        if quantity:
            is_same_unit = quantity.unit == unit_called(ruling.unit)
            score += MEASURED * (1 if is_same_unit else 0.7) * (0.6 + min(score, 0.6))
        score = (score + LEARNED * learned.get(entry, 0)) * (1 if is_followed else OWN_LAND)
        if near:
            keywords = (heard.keys() & terms_of(ruling.keywords)) - vague_stems()
            is_taught = keywords or learned.get(entry, 0) >= LESSON
            nearness = max(near.get(entry, farthest), TAUGHT if is_taught else -1)
            score = nearness + WORDS * min(score, WORDS_LIMIT)
        if score >= WEAKEST:
            ranked.append((score, entry, is_followed, ruling, quantity))

    chosen: dict[str, tuple[bool, Suggestion]] = {}
    ranked.sort(key=lambda row: (-row[0], row[1]))
    fits = _score_that_fits(sum(map(len, indexes)))
    for score, entry, is_followed, ruling, quantity in ranked:
        if near:
            places = SHOWN if ranked[0][0] >= fits and score >= LEAST else 0
        else:
            places = _places(score, best=ranked[0][0])
        twin, has_room = chosen.get(ruling.key), len(chosen) < places
        if (twin is None and has_room) or (twin and twin[0] and not is_followed):
            offer = Suggestion(entry, ruling.situation, _offered(ruling, quantity))
            chosen[ruling.key] = (is_followed, offer)
    return [offer for _, offer in sorted(chosen.values(), key=lambda pair: pair[0])]


def _score_that_fits(entries: int) -> float:
    """The more entries there are, the nearer one of them comes to any order by chance."""
    share = log(min(max(entries, FEW), MANY) / FEW, MANY / FEW)
    return FITS_FEW + share * (FITS_MANY - FITS_FEW)


def _places(score: float, *, best: float) -> int:
    """How far down the suggestions an entry with this score may stand."""
    if score >= FAINT * min(best, 1):
        return SHOWN
    return FAINT_PLACES if score >= DWARFED * best else 0


def _rarity(indexes: Sequence[Index], features: list[str]) -> Features:
    """From 1 for a feature that one entry has, toward 0 for one that all have."""
    total = sum(map(len, indexes)) + 20
    counts = {f: sum(len(index.postings.get(f, ())) for index in indexes) for f in features}
    return {f: log(1 + total / count) / log(1 + total) for f, count in counts.items() if count}


def _shortlist(
    indexes: Sequence[Index], heard: dict[str, list[tuple[int, float]]], rarity: Features
) -> list[int]:
    weights = {f: rarity[f] * max((w for _, w in heard.get(f, ())), default=0.3) for f in rarity}
    found, each_list = [], max(WEIGHED // max(len(indexes), 1), 12)
    # A small list of the Land's own must not be crowded out by a vast one that it follows.
    for index in indexes:
        rough: dict[int, float] = defaultdict(float)
        budget = POSTINGS_READ
        for feature in sorted(weights, key=lambda each: -weights[each]):
            entries = index.postings.get(feature, [])[:budget]
            budget -= len(entries)
            weight = weights[feature] * (0.5 if feature[0] == "#" else 1)
            for entry in entries:
                rough[entry] += weight
        found += sorted(rough, key=rough.__getitem__, reverse=True)[:each_list]
    return found


def _coverage(ruling: Ruling, heard: dict[str, list[tuple[int, float]]]) -> float:
    """How much of the situation the order has: "Swimming in armour" wants both of its words."""
    total = met = 0.0
    for idea in ideas_in(ruling.situation):
        weight = max(idea.values())
        best = max((w for feature in idea for _, w in heard.get(feature, ())), default=0)
        total, met = total + weight, met + weight * min(1, 1.5 * best)
    return met / total if total else 0


def _quantity(
    ruling: Ruling, features: Features, quantities: list[Quantity], clues: list[Clue]
) -> Quantity | None:
    """The quantity of the right kind that stands nearest to the words that matched."""
    if not ruling.per:
        return None
    if wanted := unit_called(ruling.unit):
        fit = [each for each in quantities if each.unit and each.unit.measures == wanted.measures]
    else:
        fit = [each for each in quantities if _counts(each, ruling, features)]
    places = [place for clue in clues for place in clue.places[:10]] or [0]

    def distance(quantity: Quantity) -> int:
        return min(abs(quantity.at - place) for place in places) + 25 * (quantity.unit != wanted)

    return min(fit[:50], key=distance, default=None)


def _counts(quantity: Quantity, ruling: Ruling, features: Features) -> bool:
    """Whether a bare number counts what the entry does: "four bandits" for one in foes."""
    kinds = {feature for idea in ideas_in(ruling.unit) for feature in idea}
    if quantity.counted[:2] in (("of", "them"), ("against", "one"), ("to", "one"), ("on", "one")):
        return "#foe" in kinds
    for word in quantity.counted:
        if word in word_class("stop") and word not in ("of", "the", "more", "his", "her", "their"):
            break
        term = stem(word)
        senses = {name for name, w in lexicon().senses.get(term, {}).items() if w >= HINT}
        if features.get(term, 0) > HINT or kinds & {term, *senses}:
            return True
    return False


def _offered(ruling: Ruling, quantity: Quantity | None) -> str:
    """In another unit it is offered with that unit's name, or not at all."""
    if quantity is None:
        return ""
    number, wanted = amount(round(quantity.number, 2)), unit_called(ruling.unit)
    if not (quantity.unit and wanted) or quantity.unit == wanted:
        return number
    if convert(quantity.number, quantity.unit, wanted) is None:
        return ""
    return Ruling("", 0, unit=quantity.unit.name).measure(Decimal(number))
