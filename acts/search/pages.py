"""Finds Characters, threads and Lands by their names and descriptions.

These are few beside the posts, so they are read and not indexed. Descriptions are long, and are
read only in the reader's own Lands, or in the Land that they chose.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from acts.scenes.models import Scene
from acts.search.finding import Search
from acts.search.query import matches
from acts.search.snippets import excerpt, highlighted
from acts.search.text import remembered_text
from characters.sheets.models import Character, Description
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

SHOWN = 12


@dataclass(frozen=True)
class Page:
    name: str
    address: str
    what: str
    excerpt: str = ""


def find_pages(viewer: Viewer, search: Search) -> list[Page]:
    """Those found by name come first."""
    if search.scene or search.character or search.kind:
        return []
    found: dict[str, Page] = {}
    for page in islice(chain(_named(viewer, search), _described(viewer, search)), 2 * SHOWN):
        found.setdefault(page.address, page)
    return list(found.values())[:SHOWN]


def _named(viewer: Viewer, search: Search) -> Iterator[Page]:
    here = {"land": search.land} if search.land else {}
    cast = Character.objects.visible_to(viewer).on_roster().filter(**here)
    for key, name, tagline, land in cast.values_list(
        "public_id", "name", "tagline", "land__name"
    ).iterator():
        if matches(search.terms, f"{name} {tagline}"):
            address = Character(public_id=key).get_absolute_url()
            what = " · ".join(filter(None, [f"Character in {land}", tagline]))
            yield Page(highlighted(name, search.terms), address, what)
    threads = Scene.objects.visible_to(viewer).filter(**here).order_by("-opened_at", "-pk")
    for key, title, kind, land in threads.values_list(
        "public_id", "title", "kind", "land__name"
    ).iterator():
        if matches(search.terms, title):
            address = Scene(public_id=key).get_absolute_url()
            what = f"{Scene.Kind(kind).label} in {land}"
            yield Page(highlighted(title, search.terms), address, what)
    if not search.land:
        for one in Land.objects.visible_to(viewer).only("slug", "name", "premise").iterator():
            if matches(search.terms, f"{one.name} {one.premise}"):
                what = f"Land · {one.premise}" if one.premise else "Land"
                yield Page(highlighted(one.name, search.terms), one.get_absolute_url(), what)


def _described(viewer: Viewer, search: Search) -> Iterator[Page]:
    terms = search.terms
    for name, address, what, html in _descriptions(viewer, search.land):
        if matches(terms, name, remembered_text(html)):
            yield Page(highlighted(name, terms), address, what, excerpt(html, terms))


def _descriptions(viewer: Viewer, chosen: Land | None) -> Iterator[tuple[str, str, str, str]]:
    lands = [chosen.pk] if chosen else viewer.member_of
    sheets = Description.objects.visible_to(viewer).filter(character__land__in=lands)
    for key, name, land, html in sheets.order_by("character__name").values_list(
        "character__public_id", "character__name", "character__land__name", "html"
    ):
        yield name, Character(public_id=key).get_absolute_url(), f"Character in {land}", html
    worlds = Land.objects.visible_to(viewer).filter(pk__in=lands)
    for one in worlds.only("slug", "name", "description_html"):
        yield one.name, one.get_absolute_url(), "Land", one.description_html
