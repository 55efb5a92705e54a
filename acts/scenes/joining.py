"""Joins the passages that one reader may see, putting each secret back where it was written."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from kh_site import prose

# In brackets and words, so that plain text, such as mail, tells it apart too.
_INSERTED = (
    '<span class="inserted{}"><span class="label">[{}: </span>{}<span class="label">]</span></span>'
)
_LABEL = re.compile(r'<span class="label">[^<]*</span>')


@dataclass(frozen=True)
class VisiblePassage:
    """A secret on its own, or a run of open passages joined so that no seam marks a hidden one."""

    #: With each link to a Character or lore page as its plain words, so it can be sent anywhere.
    html: SafeString
    #: None for a run of open text. Otherwise who is named: nobody means the Creators only.
    private_to: tuple[str, ...] | None
    #: With the links that this reader may follow, if it has any. They are no part of its version.
    linked: SafeString | None = field(default=None, compare=False, repr=False)
    language: str = field(default="", repr=False)
    #: Whether secrets of this reader's stand in its sentences, each under its own label.
    holds_secrets: bool = field(default=False, repr=False)

    @property
    def shown(self) -> SafeString:
        """For this reader's own page."""
        return self.linked or self.html

    @property
    def is_open(self) -> bool:
        """Whether all who can read the scene have every word of it."""
        return self.private_to is None and not self.holds_secrets

    @property
    def label(self) -> str:
        return _label(self.private_to, self.language)


class Part(NamedTuple):
    """One passage that the reader may see."""

    html: str
    private_to: tuple[str, ...] | None
    language: str = ""
    insertion: prose.Insertion | None = None
    #: The address of each numbered link, if the reader may follow any.
    address_of: Callable[[int], str | None] | None = None


#: Some HTML, and the addresses of the links in it.
_Piece = tuple[str, Callable[[int], str | None] | None]


def join(parts: Sequence[Part]) -> list[VisiblePassage]:
    """`parts` are of one version, in order. An insertion goes in the last open one before it."""
    standing: list[tuple[Part, list[Part]]] = []
    inserted: list[Part] | None = None
    for part in parts:
        if part.insertion and inserted is not None:
            inserted.append(part)
        elif part.html:
            standing.append((part, []))
            inserted = standing[-1][1] if part.private_to is None else inserted
    joined: list[tuple[Part, list[_Piece], bool]] = []
    for part, secrets in standing:
        pieces, holds_secrets = _pieces(part, secrets), bool(secrets)
        if part.private_to is None and joined and joined[-1][0].private_to is None:
            _, earlier, held = joined.pop()
            pieces, holds_secrets = earlier + pieces, holds_secrets or held
        joined.append((part, pieces, holds_secrets))
    return [_visible(*one) for one in joined]


def words_in(passages: Sequence[VisiblePassage]) -> str:
    """The writer's own words, spoilers too, without the labels of the secrets among them."""
    return _words("".join(one.html for one in passages))


@lru_cache(40)  # the desk and a fight's table read the same orders at each change
def _words(html: str) -> str:
    return prose.to_text(_LABEL.sub("", html), unfold=True)


def _pieces(host: Part, secrets: Sequence[Part]) -> list[_Piece]:
    pieces, done = [], 0
    for secret in secrets:
        assert secret.insertion is not None
        start, end, before, html, after = secret.insertion
        label = escape(_label(secret.private_to, secret.language))
        words = _INSERTED.format("" if secret.language else " secret", label, html)
        pieces += [(host.html[done:start], host.address_of)]
        pieces += [(before + words + after, secret.address_of)]
        done = end
    return [*pieces, (host.html[done:], host.address_of)]


def _visible(part: Part, pieces: Sequence[_Piece], holds_secrets: bool) -> VisiblePassage:
    linked = None
    if any(address_of for _, address_of in pieces):
        filled = (prose.fill_links(html, found or _nowhere) for html, found in pieces)
        linked = mark_safe("".join(filled))
    plain = mark_safe(prose.without_links("".join([html for html, _ in pieces])))
    return VisiblePassage(plain, part.private_to, linked, part.language, holds_secrets)


def _nowhere(link: int) -> None:
    return None


def _label(private_to: tuple[str, ...] | None, language: str) -> str:
    return (
        f"In {language}" if language else f"Private to {', '.join(private_to or ['the Creators'])}"
    )
