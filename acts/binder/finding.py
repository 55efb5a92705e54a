"""The binder's search: each kind of thing in one Land, with matches by name first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from acts.binder import items
from acts.binder.items import Item, Kind, Section
from acts.binder.notes import scene_notes
from acts.preparing.models import PreparedScene
from acts.scenes.models import Passage, Post, Scene
from acts.scenes.pictures import held_for
from acts.scenes.reading import entries
from acts.search.finding import Hit, Hits, Search, find_posts
from acts.search.notes import SearchedNote, character_notes
from acts.search.query import SHORTEST_PREFIX, Term, matches
from acts.search.snippets import highlighted, plain_excerpt, snippets
from characters.sheets.models import Character, Description
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture
from kh_site.prepared import prepared

#: How many of each kind are listed among the others, and on their own.
FEW, MANY = 4, 40
EXCERPT_WIDTH = 130
#: With nothing typed there are no excerpts to make, so a kind is listed further.
BROWSED = 500


@dataclass(frozen=True)
class Query:
    viewer: Viewer
    land: Land
    #: With none, everything matches.
    terms: Sequence[Term]
    most: int


#: The first that are found, and how many there are.
Found = tuple[list[Item], int]


def find(viewer: Viewer, land: Land, terms: Sequence[Term], only: str = "") -> list[Section]:
    query = Query(viewer, land, terms, FEW if not only else MANY if terms else BROWSED)
    kinds = [Kind(only)] if only else list(Kind)
    sections = [Section(kind.label, *FINDERS[kind](query), kind) for kind in kinds]
    # Enter opens the first line, so a match by name comes before any match within a text.
    return sorted((one for one in sections if one.items), key=lambda one: not _is_named(one))


def _is_named(section: Section) -> bool:
    return "<mark>" in section.items[0].title and section.kind != Kind.POST


def pictures_in(viewer: Viewer, land: Land) -> QuerySet[Picture]:
    """Those in posts, pins and prepared scenes."""
    shown = Passage.objects.visible_to(viewer).filter(pictures=OuterRef("pk"))
    return Picture.objects.filter(Q(Exists(shown)) | held_for(viewer), land=land)


def _characters(query: Query) -> Found:
    viewer, terms = query.viewer, query.terms
    texts: dict[str, list[SearchedNote]] = defaultdict(list)
    if terms:
        for text in (*character_notes(viewer, [query.land.pk]), *_descriptions(query)):
            texts[text.public_id].append(text)

    def holds(one: Character) -> bool:
        written = (text.text for text in texts[one.public_id])
        return matches(terms, one.name, one.tagline, one.group, *written)

    def item(one: Character) -> Item:
        line = items.character_item(one, terms)
        rest = [term for term in terms if not matches([term], one.name, one.tagline, one.group)]
        for text in texts[one.public_id]:
            if any(matches([term], text.text) for term in rest):
                return replace(line, excerpt=text.excerpt(rest, EXCERPT_WIDTH), source=text.whose)
        return line

    found = list(filter(holds, _roster(viewer, query.land)))
    found.sort(key=lambda one: (not matches(terms, one.name), bool(one.retired_at), not one.is_npc))
    return list(map(item, found[: query.most])), len(found)


@prepared
def _roster(viewer: Viewer, land: Land) -> QuerySet[Character]:
    roster = Character.objects.visible_to(viewer).on_roster().filter(land=land)
    return roster.order_by(Lower("name"))


def _descriptions(query: Query) -> Iterator[SearchedNote]:
    for key, html in _described(query.viewer, query.land):
        yield SearchedNote("", key, "", "", "", html, is_html=True)


@prepared
def _described(viewer: Viewer, land: Land) -> QuerySet[Description, tuple[str, str]]:
    described = Description.objects.visible_to(viewer).filter(character__land=land)
    return described.values_list("character__public_id", "html")


@prepared
def _lore_titles(viewer: Viewer, land: Land) -> QuerySet[Scene]:
    pages = Scene.objects.visible_to(viewer).filter(land=land, kind=Scene.Kind.LORE)
    return pages.only("public_id", "title", "group", "is_private").order_by(Lower("title"), "pk")


def _lore(query: Query) -> Found:
    terms, listed = query.terms, _lore_titles(query.viewer, query.land)
    named = [page for page in listed if matches(terms, page.title, page.group)]
    named.sort(key=lambda page: not matches(terms, page.title))
    found = [items.lore_item(page, terms) for page in named[: query.most]]
    search = Search(terms, query.land, kind=Post.Kind.LORE, apart_from=[one.pk for one in named])
    hits = _hits(query, search, query.most - len(found))
    for hit in hits.page:
        line, first = items.lore_item(hit.post.scene, terms), hit.snippets[0]
        found.append(replace(line, excerpt=first.html, source=first.label))
    return found, len(named) + hits.count


def _maps(query: Query) -> Found:
    titled = ((one, one.shown_in or "") for one in _titled_pictures(query.viewer, query.land))
    found = [(one, title) for one, title in titled if matches(query.terms, one.alt, title)]
    return [items.map_item(one, query.terms, at) for one, at in found[: query.most]], len(found)


@prepared
def _titled_pictures(viewer: Viewer, land: Land) -> QuerySet[Any]:
    """Each with the title of the first page that showed it, as `shown_in`."""
    showing = Passage.objects.visible_to(viewer).filter(pictures=OuterRef("pk"))
    title = showing.order_by("pk").values("post__scene__title")[:1]
    return pictures_in(viewer, land).annotate(shown_in=title).order_by("-pk")


def _notes(query: Query) -> Found:
    terms, notes = query.terms, scene_notes(query.viewer, [query.land.pk])
    found = [note for note in notes if matches(terms, note.about, note.text)]
    found.sort(key=lambda note: not matches(terms, note.about))
    return [
        Item(
            Kind.NOTES,
            note.public_id,
            highlighted(note.about, terms),
            note.whose,
            excerpt=note.excerpt(terms, EXCERPT_WIDTH) if terms else "",
        )
        for note in found[: query.most]
    ], len(found)


@prepared
def _unopened(viewer: Viewer, land: Land) -> QuerySet[PreparedScene]:
    return PreparedScene.objects.visible_to(viewer).unopened().filter(land=land)


def _prepared(query: Query) -> Found:
    terms, unopened = query.terms, _unopened(query.viewer, query.land)
    found = [p for p in unopened if matches(terms, p.title, p.adventure, p.notes, p.opening)]
    found.sort(key=lambda one: not matches(terms, one.title))

    def item(one: PreparedScene) -> Item:
        line = items.prepared_item(one, terms)
        rest = [term for term in terms if not matches([term], one.title, one.adventure)]
        text = f"{one.notes}\n{one.opening}"
        return replace(line, excerpt=plain_excerpt(text, rest, EXCERPT_WIDTH)) if rest else line

    return list(map(item, found[: query.most])), len(found)


def _posts(query: Query) -> Found:
    if query.terms:
        hits = _hits(query, Search(query.terms, query.land, without_lore=True), query.most)
        return list(map(items.hit_item, hits.page)), hits.count
    posts = Post.objects.visible_to(query.viewer).filter(scene__land=query.land).standing()
    posts = posts.exclude(kind=Post.Kind.LORE).select_related("scene", "author", "character")
    latest = entries(query.viewer, posts.order_by("-posted_at", "-pk")[:MANY])
    openings = (Hit(one.post, snippets(one.passages, [], EXCERPT_WIDTH)) for one in latest)
    return list(map(items.hit_item, openings)), 0


def _hits(query: Query, search: Search, most: int) -> Hits:
    """Posts are not searched for only a letter or two, which would match them all."""
    if all(map(_is_too_short, search.terms)):
        return Hits([], 0, None)
    return find_posts(query.viewer, replace(search, snippet_width=EXCERPT_WIDTH), most=most)


def _is_too_short(term: Term) -> bool:
    word = term.words[0]
    return term.is_prefix and word.isascii() and len(word) < SHORTEST_PREFIX


FINDERS: dict[Kind, Callable[[Query], Found]] = {
    Kind.CHARACTER: _characters,
    Kind.LORE: _lore,
    Kind.MAP: _maps,
    Kind.NOTES: _notes,
    Kind.PREPARED: _prepared,
    Kind.POST: _posts,
}
