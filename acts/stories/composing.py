"""Writes a staged post's parts as the text of a post here, and has the parser read that."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from acts.stories.reading.records import Part, Picture
from characters.sheets.models import Character
from kh_site import prose
from kh_site.prose.secrets import disarmed
from kh_site.prose.tokens import clean

NO_WORDS = "*(No text)*"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Section(NamedTuple):
    """A part, with its readers found."""

    text: str
    #: None if it is open. Nobody means the Creators only.
    audience: tuple[Character, ...] | None = None
    doubt: str = ""

    @property
    def source(self) -> str:
        return self.text if self.audience is None else as_secret(self.text, self.audience)


class Piece(NamedTuple):
    """What one post here can hold of an old one, which is usually all of it."""

    sections: Sequence[Section]
    source: str
    passages: list[prose.Passage]


class Parser:
    def __init__(self, characters: Sequence[Character], *, curls: bool = True) -> None:
        self.curls = curls
        self.voices = {one.name: one.voice for one in characters if one.is_known and one.is_npc}

    def parse(
        self, source: str, audiences: Sequence[frozenset[int]], mentioned: Iterable[Character] = ()
    ) -> list[prose.Passage]:
        """An "@" meant someone on the old site, unless an edit here has `mentioned` them."""
        names = {one.name: one.pk for one in mentioned}
        voices = self.voices if prose.has_npc_lines(source) else {}
        return prose.parse_again(source, audiences, names, voices, curls=self.curls)

    def pieces(self, sections: Sequence[Section]) -> Iterator[Piece]:
        """Nothing is refused: what the parser cannot read as markup comes in as it was typed."""
        worded = [section for section in sections if section.text]
        for group in _within_limits(worded or [Section(NO_WORDS, sections[0].audience)]):
            if whole := self._piece(group):
                yield whole
                continue
            # The markup of one part may reach into the next, as an unclosed code fence does.
            for section in group:
                as_typed = section._replace(text=escaped(section.text))
                piece = self._piece([section]) or self._piece([as_typed])
                assert piece is not None
                yield piece

    def _piece(self, sections: Sequence[Section]) -> Piece | None:
        source = "\n\n".join(section.source for section in sections)
        secrets = [section.audience for section in sections if section.audience is not None]
        audiences = [frozenset(one.pk for one in audience) for audience in secrets]
        try:
            passages = self.parse(source, audiences)
        except prose.ProseError:
            return None
        private = [passage.audience for passage in passages if passage.audience is not None]
        return Piece(sections, source, passages) if passages and private == audiences else None


def as_secret(text: str, audience: Sequence[Character]) -> str:
    names = ", ".join(one.name for one in audience)
    return f"[private{names and '='}{names}]\n{text}\n[/private]"


def text_of(part: Part, line_for: Callable[[Picture], str]) -> str:
    """With its pictures, and with nothing that would open or close a secret."""
    return disarmed(clean(part.with_pictures(line_for)).strip())


def as_shown(part: Part) -> str:
    """The words that the site would show, with spoilers unfolded and quotation marks as typed."""
    text = text_of(part, lambda picture: prose.picture_markup("0", picture.description))
    pieces = Parser([], curls=False).pieces([Section(text)]) if text else ()
    html = "".join(passage.html for piece in pieces for passage in piece.passages)
    return prose.to_text(html, unfold=True)


def picture_in_words(picture: Picture) -> str:
    return f"(Picture: {escaped(picture.description)})" if picture.description else "(Picture)"


def escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def _within_limits(sections: Sequence[Section]) -> Iterator[list[Section]]:
    """So that each can be edited here like any other post. The readers keep a part short enough."""
    group: list[Section] = []
    length = secrets = 0
    for section in sections:
        size, is_secret = len(section.source) + 2, section.audience is not None
        if group and (
            length + size > prose.POST_LIMIT or secrets + is_secret > prose.SECRETS_LIMIT
        ):
            yield group
            group, length, secrets = [], 0, 0
        group.append(section)
        length, secrets = length + size, secrets + is_secret
    yield group
