"""Searches, over what one reader may see.

Hits come newest first. A ranking would rest on word counts from posts that they may not read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from acts.scenes.models import Post, Scene
from acts.scenes.reading import entries
from acts.search.models import Wording, keeping_to_the_index
from acts.search.query import Term
from acts.search.snippets import WIDTH, Snippet, snippets
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

PAGE = 20
COUNTED = 1_000
#: Past this many rows a term is common, and as poor a start as any other that is.
COMMON = 5_000

#: The time and public id of the last hit on the page before.
Cursor = tuple[datetime, str]


@dataclass(frozen=True)
class Search:
    terms: Sequence[Term]
    land: Land | None = None
    scene: Scene | None = None
    character: Character | None = None
    kind: str = ""
    oldest_first: bool = False
    without_lore: bool = False
    #: The ids of scenes to leave out.
    apart_from: Sequence[int] = ()
    snippet_width: int = WIDTH


@dataclass(frozen=True)
class Hit:
    post: Post
    snippets: list[Snippet]


@dataclass(frozen=True)
class Hits:
    page: list[Hit]
    #: From this page on, and one more than COUNTED at most.
    count: int
    following: Cursor | None


@keeping_to_the_index()
def find_posts(
    viewer: Viewer, search: Search, after: Cursor | None = None, most: int | None = None
) -> Hits:
    posts, most = _matching(viewer, search), PAGE if most is None else most
    sign, beyond = ("", "gt") if search.oldest_first else ("-", "lt")
    if after:
        posts = posts.filter(
            Q(**{f"posted_at__{beyond}": after[0]})
            | Q(posted_at=after[0], **{f"public_id__{beyond}": after[1]})
        )
    order = (f"{sign}posted_at", f"{sign}public_id")
    found = list(posts.order_by(*order).values_list("pk", flat=True)[: COUNTED + 1])
    if not found:
        return Hits([], 0, None)
    shown = Post.objects.visible_to(viewer).filter(pk__in=found[:most]).order_by(*order)
    page = [
        Hit(entry.post, snippets(entry.passages, search.terms, search.snippet_width))
        for entry in entries(viewer, shown.select_related("scene__land", "author", "character"))
    ]
    last = page[-1].post if page and len(found) > most else None
    return Hits(page, len(found), (last.posted_at, last.public_id) if last else None)


def _matching(viewer: Viewer, search: Search) -> QuerySet[Post]:
    """The index finds the rarest term, and only those posts are read for the rest."""
    posts, readable = _in_scope(viewer, search), Wording.objects.addressed_to(viewer)
    rows = {term: _how_common(term) for term in search.terms}
    rarest, *rest = sorted(rows, key=lambda term: rows[term])
    own = readable.filter(post=OuterRef("pk"))
    holds_the_rest = [Exists(own.holding(term)) for term in rest]
    if rows[rarest] < COMMON:
        # Asked of each post that is found, or SQLite would start from the whole scene or Land.
        posts = Post.objects.filter(Exists(posts.filter(pk=OuterRef("pk"))))
    elif search.scene and not rarest.is_exact:
        # One scene is read sooner than the whole site's uses of a common word are listed.
        return posts.filter(Exists(own.holding(rarest)), *holds_the_rest)
    found = readable.indexed_under(rarest)
    found = found.holding(rarest) if rarest.is_exact or rarest.is_prefix else found
    return posts.filter(*holds_the_rest, pk__in=found.values("post"))


def _in_scope(viewer: Viewer, search: Search) -> QuerySet[Post]:
    scope = {
        "scene__land": search.land,
        "scene": search.scene,
        "character": search.character,
        "kind": search.kind,
    }
    posts = Post.objects.visible_to(viewer).filter(**{k: v for k, v in scope.items() if v})
    posts = posts.exclude(scene__in=search.apart_from) if search.apart_from else posts
    return posts.exclude(kind=Post.Kind.LORE) if search.without_lore else posts


def _how_common(term: Term) -> int:
    return Wording.objects.indexed_under(term)[:COMMON].count()
