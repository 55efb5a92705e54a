"""The posts that link to a Character or a lore page, in passages that one reader may read."""

from dataclasses import replace

from django.db.models import Q
from django.utils.safestring import mark_safe

from acts.links.models import Link
from acts.links.targets import Target, Targets
from acts.scenes.models import Post, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.reading import Entry, entries
from acts.search.finding import Hit
from acts.search.query import Term
from acts.search.snippets import snippets
from acts.search.words import words_of
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer
from kh_site.prose.elements import read_html
from kh_site.prose.page_links import CHARACTER, LORE


def target_for(page: Character | Scene) -> Target:
    kind = CHARACTER if isinstance(page, Character) else LORE
    return Target(kind, page.pk, str(page), page.public_id)


def mentioning(viewer: Viewer, page: Character | Scene) -> PostQuerySet:
    """Newest first. The viewer must know of the page."""
    target, known = target_for(page), Targets(viewer, page.land_id)
    held = Q(character=page) if isinstance(page, Character) else Q(lore=page)
    keys = [key for key in target.keys if known.leads_to(key, target)]
    by_name = Q(key__in=keys, character=None, lore=None)
    links = Link.objects.visible_to(viewer).filter(held | by_name)
    posts = Post.objects.standing().filter(pk__in=links.values("passage__post"))
    if isinstance(page, Scene):
        posts = posts.exclude(scene=page)
    posts = posts.filter(scene__land=page.land_id).select_related("scene", "author", "character")
    return posts.order_by("-posted_at", "-pk")


def mentions_in(viewer: Viewer, page: Character | Scene, posts: list[Post]) -> list[Hit]:
    """A few lines round the link in each of some posts that came from `mentioning`."""
    address = target_for(page).address
    return [hit for entry in entries(viewer, posts) if (hit := _mention(entry, address))]


def _mention(entry: Entry, address: str) -> Hit | None:
    for passage in entry.passages:
        root = read_html(passage.shown)
        for block in root.children:
            if isinstance(block, str):
                continue
            anchors = (a for a in block.descendants() if a.attributes.get("href") == address)
            if anchor := next(anchors, None):
                words = tuple(words_of(anchor.text))
                paragraph = replace(passage, html=mark_safe(block.html))
                terms = [Term(words, is_exact=True)] if words else []
                return Hit(entry.post, snippets([paragraph], terms))
    return None
