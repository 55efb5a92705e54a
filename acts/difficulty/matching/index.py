"""One list's entries, arranged to be found by stem, by sense and by spelling."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache

from acts.difficulty.matching.senses import HINT, lexicon, parts_of, phrases_in
from acts.difficulty.matching.units import unit_called
from acts.difficulty.matching.words import stem, terms_of, vague_stems, word_class, words_of
from acts.difficulty.ruling import Ruling

SITUATION, KEYWORD, CATEGORY = 1.0, 0.9, 0.15
VAGUE = 0.35
#: A keyword was chosen as a word. Its other senses are less likely meant than the situation's.
KEYWORD_SENSE = 0.6

#: How strongly something has each stem, "#sense" or "@measure".
Features = dict[str, float]


class Index:
    def __init__(self, rulings: Mapping[int, Ruling], followed: Collection[int] = ()) -> None:
        self.rulings = rulings
        #: The entries that are another Land's rulings.
        self.followed = followed

    def __len__(self) -> int:
        return len(self.rulings)

    @cached_property
    def postings(self) -> dict[str, list[int]]:
        """The entries that have each feature."""
        found = defaultdict(list)
        for entry, ruling in self.rulings.items():
            for feature in features_of(ruling):
                found[feature].append(entry)
        return dict(found)

    @cached_property
    def stems_by_initial(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for feature in self.postings:
            found[feature[:2]].append(feature)
        return dict(found)

    @cached_property
    def spellings(self) -> dict[str, tuple[set[int], set[int]]]:
        """For each word as it is written, the entries that it names, and those that have it."""
        found: dict[str, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
        for entry, ruling in self.rulings.items():
            for word in typed_words(ruling.situation):
                found[word][0].add(entry)
            for word in typed_words(f"{ruling.keywords} {ruling.category}"):
                found[word][1].add(entry)
        return dict(found)

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted(self.spellings)


def typed_words(text: str) -> list[str]:
    return words_of(text) + [part for part in text.replace(",", " ").split() if part.isdigit()]


@lru_cache(maxsize=2_000)
def features_of(ruling: Ruling) -> Features:
    found = dict.fromkeys(terms_of(ruling.category), CATEGORY)
    for ideas, weight, for_sense in (
        (ideas_in(ruling.keywords, joins="," in ruling.keywords), KEYWORD, KEYWORD_SENSE),
        (ideas_in(ruling.situation), SITUATION, 1.0),
    ):
        for idea in ideas:
            for feature, strength in idea.items():
                strength *= for_sense if feature[0] == "#" else weight
                if strength > found.get(feature, 0):
                    found[feature] = strength
    if ruling.per:
        unit = unit_called(ruling.unit)
        found[f"@{unit.measures if unit else 'count'}"] = 1.0
    return found


@lru_cache(maxsize=2_000)
def ideas_in(text: str, *, joins: bool = True) -> list[Features]:
    """The features of each word of an entry. With `joins`, "higher ground" is one idea."""
    words = [word for word in words_of(text) if word not in word_class("filler")]
    ideas, used = [], set[int]()
    for start, end, phrase in phrases_in([stem(word) for word in words]) if joins else []:
        if senses := _senses(phrase):
            used.update(range(start, end))
            own = [stem(word) for word in words[start:end] if word not in word_class("stop")]
            ideas.append({term: _plainness(term) for term in own} | senses)
    stop = word_class("stop")
    return ideas + [_idea(w) for n, w in enumerate(words) if n not in used and w not in stop]


@lru_cache(maxsize=20_000)
def _idea(word: str) -> Features:
    term = stem(word)
    found: Features = {}
    for part in parts_of(word):
        found |= {name: 0.6 * w for name, w in _senses(part).items()} | {part: 0.6}
    found |= _senses(term) | {term: 1.0}
    return {feature: weight * _plainness(term) for feature, weight in found.items()}


def _senses(term: str) -> Features:
    return {name: w for name, w in lexicon().senses.get(term, {}).items() if w > HINT}


def _plainness(term: str) -> float:
    return VAGUE if term in vague_stems() else 1.0
