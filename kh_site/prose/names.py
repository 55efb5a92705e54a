"""Finds the Character that a writer means, however they spelt the name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz import fuzz, process

from kh_site.prose.limits import ProseError

#: Letters that Unicode does not split into a plain letter and an accent, and apostrophes.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "đ": "d", "ł": "l", "ı": "i"}
    | dict.fromkeys("'’‘ʼ`", "")
)
_WORD = re.compile(r"[^\W_]+")
_WORD_END = re.compile(r"[^\W_][\u0300-\u036f]*(?![^\W_]|[\u0300-\u036f])")
_ARTICLES = {"the", "a", "an"}
_CREATORS = {"creator", "creators", "gm", "gms", "dm", "game master", "dungeon master"}
_LONGEST = 70


def fold(name: str) -> str:
    """A name without its case, accents, quotes and punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    accents = dict.fromkeys(ord(c) for c in set(letters) if unicodedata.combining(c))
    bare = letters.translate(PLAIN_LETTERS | accents)
    return " ".join(_WORD.findall(bare)) or name.strip(" \"'“”‘’")


def means_the_creators(typed: str) -> bool:
    return fold(typed).removeprefix("the ") in _CREATORS


class Names:
    def __init__(self, ids: Mapping[str, int]) -> None:
        self.ids = ids
        self.whole: dict[str, list[str]] = defaultdict(list)
        self.first: dict[str, list[str]] = defaultdict(list)
        self.beginnings: set[str] = set()
        for name in ids:
            key = fold(name)
            self.whole[key].append(name)
            self.beginnings.update(key[:n] for n in range(1, len(key) + 1))
            # A secret for "GM" is the Creators', even if somebody plays "GM Smith".
            if (first := fold(name.strip().partition(" ")[0])) not in _ARTICLES | _CREATORS:
                self.first[first].append(name)

    def matching(self, typed: str) -> list[str]:
        """Every name that this could be. An exact spelling beats a loose one."""
        exact = typed.strip(' "“”')
        if exact in self.ids:
            return [exact]
        key = fold(typed)
        return self.whole.get(key) or self.first.get(key) or []

    def audience(self, typed: str) -> frozenset[int]:
        """The Characters in a private tag. Anything doubtful is refused."""
        parts = [part for part in re.split(r"[,;]", typed) if fold(part)]
        if not parts:
            raise ProseError("Name someone after the “=”, or use [private] for the Creators.")
        # "Odo, the Younger" is one name, but only if it cannot be read as two.
        if not all(map(self.matching, parts)) and fold(typed) in self.whole:
            parts = [typed]
        found: set[int] = set()
        for part in parts:
            several = [part] if self.matching(part) else re.split(r"(?i) and |&", part)
            for one in [name for name in several if name.strip()] or [part]:
                found.update(self._one(one))
        return frozenset(found)

    def is_reader(self, typed: str) -> bool:
        return means_the_creators(typed) or bool(self.matching(typed))

    def opening(self, text: str) -> tuple[int, int] | None:
        """The longest name that the text starts with: its length there, and its Character."""
        found = None
        text = text[:_LONGEST].partition("\n")[0]
        for word in _WORD_END.finditer(text):
            typed = text[: word.end()]
            if fold(typed) not in self.beginnings:
                break
            if len(names := self.matching(typed)) == 1:
                found = word.end(), self.ids[names[0]]
        return found

    def nearest(self, typed: str, *, least: int) -> str | None:
        """The name that is spelt most like this, if it is at least so many per cent alike."""
        spellings = {**self.first, **self.whole}
        near = process.extractOne(fold(typed), [*spellings], scorer=fuzz.ratio, score_cutoff=least)
        return spellings[near[0]][0] if near else None

    def _one(self, typed: str) -> list[int]:
        names = self.matching(typed)
        if len(names) == 1:
            return [self.ids[names[0]]]
        shown = typed.strip(" \"'“”‘’")
        if names:
            raise ProseError(f"“{shown}” could be {' or '.join(sorted(names))}. Say which.")
        if means_the_creators(typed):
            return []
        near = self.nearest(typed, least=65)
        hint = f"Did you mean {near}?" if near else "Check the spelling."
        raise ProseError(f"No Character here is called “{shown}”. {hint}")
