"""Finds the notes that a reader may read. Like descriptions, they are read and not indexed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.safestring import SafeString

from acts.search.finding import Search
from acts.search.pages import Page
from acts.search.query import Term, matches
from acts.search.snippets import WIDTH, excerpt, highlighted, plain_excerpt
from acts.search.text import remembered_text
from characters.sheets.models import Character, Note
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

SHOWN = 30


@dataclass(frozen=True)
class SearchedNote:
    #: The name and the public id of the Character or scene that it is about.
    about: str
    public_id: str
    #: "Creators’ notes", say.
    whose: str
    land: str
    address: str
    body: str
    is_html: bool = False

    @property
    def text(self) -> str:
        return remembered_text(self.body) if self.is_html else self.body

    def holds(self, terms: Sequence[Term]) -> bool:
        """The name of what it is about may stand for some of the terms, but not for all."""
        text = self.text
        return matches(terms, self.about, text) and any(matches([term], text) for term in terms)

    def excerpt(self, terms: Sequence[Term], width: int = WIDTH) -> SafeString:
        return (excerpt if self.is_html else plain_excerpt)(self.body, terms, width)


@dataclass(frozen=True)
class Notes:
    page: list[Page]
    count: int


def find_notes(viewer: Viewer, search: Search) -> Notes:
    """As with descriptions, in the reader's own Lands or in the one that they chose."""
    if search.kind or viewer.user is None:
        return Notes([], 0)
    lands, terms = [search.land.pk] if search.land else viewer.member_of, search.terms
    sources = [character_notes, *map(resolve_name, settings.SEARCHED_NOTES)]
    narrowed_to = {one.public_id for one in (search.scene, search.character) if one}
    found = [
        note
        for note in chain.from_iterable(source(viewer, lands) for source in sources)
        if narrowed_to <= {note.public_id} and note.holds(terms)
    ]
    page = [
        Page(highlighted(n.about, terms), n.address, f"{n.whose} · {n.land}", n.excerpt(terms))
        for n in found[:SHOWN]
    ]
    return Notes(page, len(found))


def character_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    for name, key, owner, land, html in _notes(viewer, lands):
        whose, address = (
            "Your notes" if owner else "Creators’ notes",
            Character(public_id=key).get_absolute_url(),
        )
        yield SearchedNote(name, key, whose, land, address, html, is_html=True)


@prepared
def _notes(viewer: Viewer, lands: Sequence[int]) -> QuerySet[Note, Any]:
    notes = Note.objects.visible_to(viewer).filter(character__land__in=lands).exclude(html="")
    return notes.order_by("character__name", "pk").values_list(
        "character__name", "character__public_id", "owner", "character__land__name", "html"
    )
