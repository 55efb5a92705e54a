"""Searches, over what one reader may see.

Hits come newest first. A ranking would rest on word counts from posts that they may not read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet

from acts.scenes.models import Post, Scene
from acts.scenes.reading import entries
from acts.scenes.thread import Place
from acts.search.models import Wording, keeping_to_the_index
from acts.search.query import Term
from acts.search.snippets import WIDTH, Snippet, snippets
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

PAGE = 20
COUNTED = 1_000
#: Past this many rows a term is common, and as poor a start as any other that is.
COMMON = 5_000
MANY_TERMS = 4


@dataclass(frozen=True)
class Search:
    terms: Sequence[Term]
    land: Land | None = None
    scene: Scene | None = None
    character: Character | None = None
    kind: str | None = None
    oldest_first: bool = False
    without_lore: bool = False
    #: The ids of scenes to leave out.
    apart_from: Sequence[int] = ()
    snippet_width: int = WIDTH

    FILTERS_BY = (
        "land",
        "scene",
        "character",
        "kind",
        "oldest_first",
        "without_lore",
        "apart_from",
    )


@dataclass(frozen=True)
class Hit:
    post: Post
    snippets: list[Snippet]


@dataclass(frozen=True)
class Hits:
    page: list[Hit]
    #: From this page on, and one more than COUNTED at most.
    count: int
    following: Place | None


@keeping_to_the_index()
def find_posts(
    viewer: Viewer, search: Search, after: Place | None = None, most: int | None = None
) -> Hits:
    most = PAGE if most is None else most
    rows = {term: _how_common(term)[0] for term in search.terms}
    terms = sorted(rows, key=rows.__getitem__)
    is_rare, cursor = rows[terms[0]] < COMMON, after or (None, None)
    found = _ids_matching(viewer, search, is_rare, *cursor, *terms)
    if len(terms) > MANY_TERMS and connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.close()  # or it would keep hundreds of these statements, at 160 kB each
    if not found:
        return Hits([], 0, None)
    shown = sorted(_shown(viewer, found[:most]), key=lambda post: found.index(post.pk))
    page = [
        Hit(entry.post, snippets(entry.passages, search.terms, search.snippet_width))
        for entry in entries(viewer, shown)
    ]
    last = page[-1].post if page and len(found) > most else None
    return Hits(page, len(found), (last.posted_at, last.public_id) if last else None)


def _matching(
    viewer: Viewer,
    search: Search,
    is_rare: bool,
    after: datetime | None,
    after_id: str | None,
    rarest: Term,
    *rest: Term,
) -> QuerySet[Post, int]:
    """The index finds the rarest term, and only those posts are read for the rest."""
    posts, readable = _in_scope(viewer, search), Wording.objects.addressed_to(viewer)
    own = readable.filter(post=OuterRef("pk"))
    holds_the_rest = [Exists(own.holding(term)) for term in rest]
    if is_rare:
        # Asked of each post that is found, or SQLite would start from the whole scene or Land.
        posts = Post.objects.filter(Exists(posts.filter(pk=OuterRef("pk"))))
    if search.scene and not (is_rare or rarest.is_exact):
        # One scene is read sooner than the whole site's uses of a common word are listed.
        posts = posts.filter(Exists(own.holding(rarest)), *holds_the_rest)
    else:
        found = readable.indexed_under(rarest)
        found = found.holding(rarest) if rarest.is_exact or rarest.is_prefix else found
        posts = posts.filter(*holds_the_rest, pk__in=found.values("post"))
    sign, beyond = ("", "gt") if search.oldest_first else ("-", "lt")
    if after:
        posts = posts.filter(
            Q(**{f"posted_at__{beyond}": after})
            | Q(posted_at=after, **{f"public_id__{beyond}": after_id})
        )
    posts = posts.order_by(f"{sign}posted_at", f"{sign}public_id")
    return posts.values_list("pk", flat=True)[: COUNTED + 1]


# A reader can ask in thousands of shapes, and each that is kept takes up to a megabyte.
_ids_matching = prepared(_matching, kept=16)


def _in_scope(viewer: Viewer, search: Search) -> QuerySet[Post]:
    scope = {
        "scene__land": search.land,
        "scene": search.scene,
        "character": search.character,
        "kind": search.kind,
    }
    scope = {name: value for name, value in scope.items() if value is not None}
    posts = Post.objects.visible_to(viewer).filter(**scope)
    posts = posts.exclude(scene__in=search.apart_from) if search.apart_from else posts
    return posts.exclude(kind=Post.Kind.LORE) if search.without_lore else posts


@prepared
def _how_common(term: Term) -> QuerySet[Wording, int]:
    some = Wording.objects.filter(pk__in=Wording.objects.indexed_under(term)[:COMMON])
    return some.values_list(Func("pk", function="COUNT", output_field=IntegerField()), flat=True)


@prepared
def _shown(viewer: Viewer, ids: list[int]) -> QuerySet[Post]:
    posts = Post.objects.visible_to(viewer).filter(pk__in=ids)
    return posts.select_related("scene__land", "author", "character")
