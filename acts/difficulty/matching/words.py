"""Cuts text into words, and brings each word's forms and spellings to one stem."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

import snowballstemmer

LEXICON = Path(__file__).parent / "lexicon"
#: More of an order than this is not read for suggestions.
MAX_TEXT = 20_000
MAX_LEARNED = 80

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
#: A capital that no sentence begins with.
_NAME = re.compile(r"(?<=[a-z,;] )[A-ZÀ-Þ][a-zß-ÿ]+")
_stemmer, _stemmer_lock = snowballstemmer.stemmer("english"), Lock()
# Both spellings only have to meet: it does no harm that "hour" is not spelt "hor".
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=\w{3})our|(?<=^od)our", "or"),
        (r"(?<=\w{3}[iy])s(e[sdr]?|ing|ation)$", r"z\1"),
        (r"(?<=\w[^\Wo][tbg])re(s?)$", r"er\1"),
        (r"(?<=\w[^\Wo][tb])r(ed|ing)$", r"er\1"),
        (r"(?<=[ft])ence", "ense"),
        (r"(?<=\w{3}[ae])ll(ed|ing|ers?)$", r"l\1"),
        (r"(?<=\w{3})ogue", "og"),
        (r"(?<=\w)(?:ae|oe)(?=\w{3})", "e"),
    ]
]


def lines_of(name: str) -> Iterator[str]:
    """A lexicon file's lines. An indented line carries on the one above."""
    text = (LEXICON / name).read_text(encoding="utf-8")
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line and not line.startswith("#"):
            yield line


def fold(text: str) -> str:
    """Lower case, without accents."""
    text = text.casefold().replace("’", "'")
    if text.isascii():
        return text
    # Or "18½" would become "181⁄2".
    text = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text)
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def placed_words(folded: str) -> list[tuple[str, int]]:
    return [(match[0], match.start()) for match in _WORD.finditer(folded)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = word.removesuffix("'s")
    if word in _forms():
        word = _forms()[word]
        if word.endswith("!"):
            return word
    for pattern, replacement in _SPELLINGS:
        word = pattern.sub(replacement, word)
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def terms_of(text: str) -> list[str]:
    """The stems that carry meaning, each once."""
    stop = word_class("stop")
    return list(dict.fromkeys(stem(word) for word in words_of(text) if word not in stop))


def likeness_of(situation: str) -> str:
    """One text for "Climbing a wall" and "Wall climb", and another for "Climbing, no rope".

    Word order counts only where it says who does what: "Guard chasing a thief".
    """
    parts = [" ".join(sorted(set(part))) for part in _roles_in(situation) if part]
    figures = sorted(set(re.findall(r"[0-9]+", situation)))
    return " ".join([*figures, " / ".join(parts)]).strip() or fold(situation)


def _roles_in(situation: str) -> list[list[str]]:
    """Its stems, in groups that cannot trade words without changing what is meant."""
    slight = word_class("filler") | word_class("joining")

    def stems(words: list[str]) -> list[str]:
        return [stem(word) for word in words if word not in slight]

    words = words_of(situation)
    for place, word in enumerate(words[:-1]):
        before, after = stems(words[:place]), stems(words[place + 1 :])
        takes_object = words[place + 1] in word_class("filler") and word not in word_class("stop")
        is_verb = takes_object or (word.endswith("ing") and stem(word) != word)
        if before and after and (is_verb or word in word_class("relation")):
            return [before, stems([word]), after]
    # "Archer mounted, target on foot"
    clauses = [sorted(stems(words_of(clause))) for clause in re.split("[,;]", situation)]
    return sorted(clauses) if all(len(each) > 1 for each in clauses) else [stems(words)]


def terms_to_learn(order: str) -> list[str]:
    """Its stems without its names, which tell who was there and not what was hard."""
    text = _NAME.sub(" ", order[:MAX_TEXT])
    return [term for term in terms_of(text) if len(term) < 30][:MAX_LEARNED]


@cache
def word_class(name: str) -> frozenset[str]:
    classes = dict(line.split(":") for line in lines_of("classes.txt"))
    return frozenset(classes[name].split())


@cache
def vague_stems() -> frozenset[str]:
    return frozenset(map(stem, word_class("vague")))


@cache
def _forms() -> dict[str, str]:
    groups = (group.split() for line in lines_of("forms.txt") for group in line.split(","))
    return {form: base for base, *forms in groups for form in forms}
