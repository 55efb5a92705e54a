"""Turns what a writer typed into passages, each with one audience."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

#: Stored beside stored HTML, so that a later renderer can tell what to redo.
RENDERER_VERSION = 1
POST_LIMIT = 50_000


class ProseError(ValueError):
    """The text cannot be posted as it is. The message names the cause."""


@dataclass(frozen=True)
class Passage:
    #: What was typed, without the private tags.
    source: str
    html: str
    #: The HTML without its out-of-character talk, or None if it has none.
    story_html: str | None
    text: str
    #: None for an open passage. Otherwise the Characters named: none means Creators only.
    audience: frozenset[int] | None
    mentions: frozenset[int] = frozenset()
    #: The public ids of the pictures shown.
    pictures: frozenset[str] = frozenset()
    #: The text of each out-of-character stretch.
    ooc: tuple[str, ...] = ()


def parse(source: str, names: Mapping[str, int]) -> list[Passage]:
    """`names` gives the id of each Character that the writer may address."""
    parts = re.split(r"\[private(?:=([^\]]*))?\](.*?)\[/private\]", source, flags=re.S)
    passages = []
    for at in range(0, len(parts), 3):
        found: list[tuple[str, frozenset[int] | None]] = [(parts[at], None)]
        if at + 1 < len(parts):
            named = [name.strip() for name in (parts[at + 1] or "").split(",") if name.strip()]
            if not all(name in names for name in named):
                raise ProseError("No such Character.")
            found.append((parts[at + 2], frozenset(names[name] for name in named)))
        passages += [Passage(t, render(t), None, t, who) for t, who in found if t.strip()]
    return passages


def render(source: str) -> str:
    """HTML for text that has one audience, such as a description. A secret is refused."""
    if "[priv" in source.lower():
        raise ProseError("A private passage cannot go here.")
    return "".join(f"<p>{escape(p.strip())}</p>" for p in source.split("\n\n") if p.strip())
