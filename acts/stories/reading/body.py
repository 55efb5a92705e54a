"""A post's text as its source has it, with what applies to each stretch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from acts.stories.reading.records import PICTURE_MARK, Audience, Picture
from kh_site.prose.links import safe_address
from kh_site.prose.names import means_the_creators
from kh_site.prose.tokens import clean
from kh_site.prose.tree import Mark

#: Marks that stand for a kind of block. They are not formatting.
BLOCK_TAGS = ("h2", "h3", "li", "pre", "hr")
_BLOCKS = (*BLOCK_TAGS, "quote", "centre", "npc")
# Brackets would end the tag that holds the address.
_IN_ADDRESS = str.maketrans({"[": "%5B", "]": "%5D", " ": "%20"})


class Secrecy(NamedTuple):
    audience: Audience
    readers: tuple[str, ...] = ()
    doubt: str = ""


class Swap(NamedTuple):
    """What is read in the place of a stretch: nothing for a tag, a name for a mention."""

    words: str = ""


class Stretch(NamedTuple):
    start: int
    end: int
    effect: Mark | Secrecy | Swap


def doubtful(reason: str) -> Secrecy:
    return Secrecy(Audience.CREATORS, doubt=reason)


def private_to(names: list[str]) -> Secrecy:
    """Creators read every secret, so they need no naming."""
    named = (" ".join(clean(name).split()).strip("\"'“”") for name in names)
    readers = tuple(dict.fromkeys(n for n in named if n and not means_the_creators(n)))
    return Secrecy(Audience.NAMED if readers else Audience.CREATORS, readers)


def mark(kind: str, value: str = "", *, is_block: bool = False) -> Mark:
    return Mark(kind, " ".join(clean(value).split()), is_block or kind in _BLOCKS)


def link(address: str) -> Mark | None:
    """None unless it leads to another site, since a path would be taken for one of ours."""
    address = clean(address).strip().translate(_IN_ADDRESS)
    is_whole = address.lower().startswith(("http:", "https:", "mailto:", "www."))
    safe = safe_address(address) if is_whole and len(address) < 1_900 else None
    return Mark("url", safe) if safe else None


class Body:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.length = 0
        self.stretches: list[Stretch] = []
        #: By the place of each one's mark in the text.
        self.pictures: dict[int, Picture] = {}

    @property
    def text(self) -> str:
        self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    @property
    def secrets(self) -> int:
        return sum(isinstance(stretch.effect, Secrecy) for stretch in self.stretches)

    def add(self, words: str) -> None:
        self._append(clean(words))

    def add_picture(self, picture: Picture) -> None:
        self.pictures[self.length] = picture
        self._append(PICTURE_MARK)

    def end_line(self) -> None:
        if not self.is_at_line_start():
            self._append("\n")

    def end_paragraph(self) -> None:
        if self.length:
            self._append("\n\n")

    def is_at_line_start(self) -> bool:
        return not self.length or self._pieces[-1].rstrip(" ").endswith("\n")

    def apply(self, effect: Mark | Secrecy | Swap | None, start: int, end: int) -> None:
        if effect is not None and start < end:
            self.stretches.append(Stretch(start, end, effect))

    def hold_back(self, reason: str) -> None:
        """All that has been added so far is for Creators only."""
        self.apply(doubtful(reason), 0, self.length)

    @contextmanager
    def under(self, *effects: Mark | Secrecy | None) -> Iterator[None]:
        start = self.length
        yield
        for effect in effects:
            self.apply(effect, start, self.length)

    def _append(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self.length += len(text)
