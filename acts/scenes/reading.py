"""Posts as one reader may see them. Pages, previews, mail and exports all start here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import F, QuerySet, prefetch_related_objects

from acts.links.anchors import addresses_in
from acts.scenes.joining import Part, join, words_in
from acts.scenes.joining import VisiblePassage as VisiblePassage
from acts.scenes.models import Order, Passage, Post, Scene
from acts.scenes.models.passage import PassageQuerySet
from acts.scenes.participation import participation_in
from characters.sheets.models import Character
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

VERSIONS_READ_AT_ONCE = 12


@dataclass
class Entry:
    post: Post
    passages: list[VisiblePassage] = field(default_factory=list)
    #: Whether what this reader may see has ever changed.
    is_edited: bool = False
    #: Where the order stands, for its own Player and the Creators only.
    order: Order | None = None

    @property
    def text(self) -> str:
        """Every word that this reader may see, spoilers too."""
        return words_in(self.passages)


@dataclass(frozen=True)
class Version:
    written_at: datetime
    written_by: str
    passages: list[VisiblePassage]
    is_first: bool = False


def entries(viewer: Viewer, posts: Iterable[Post], *, story_only: bool = False) -> list[Entry]:
    """Fill in posts that came through `Post.visible_to`, with `scene` and `character` at hand.

    With `story_only`, out-of-character talk is left out, and so is a post with nothing else.
    """
    found = {post.pk: Entry(post) for post in posts}
    latest = _by_version(viewer, _latest_passages(viewer, list(found)), story_only)
    for pk, versions in latest.items():
        entry = found[pk]
        if entry.post.version not in versions and entry.post.version < max(versions):
            # It has been edited twice since the caller read it.
            versions |= dict(_versions(viewer, entry.post, entry.post.version, story_only))
        entry.passages = versions.get(entry.post.version, [])
        entry.is_edited = any(older != entry.passages for older in versions.values())
        if entry.passages and not entry.is_edited:
            earlier = _versions(viewer, entry.post, min(versions) - 1, story_only)
            entry.is_edited = any(older != entry.passages for _, older in earlier)
    followed = [entry for entry in found.values() if _follows_order(viewer, entry.post)]
    prefetch_related_objects(
        [e.post for e in followed if not Post.order.is_cached(e.post)], "order"
    )
    for entry in followed:
        entry.order = entry.post.order
    return [
        entry
        for entry in found.values()
        if entry.passages and not (story_only and entry.post.kind == Post.Kind.TALK)
    ]


def newest_first(viewer: Viewer, post: Post) -> Iterator[Version]:
    """Each version that looked different to this reader, read no further back than is asked."""
    revisions = post.revisions.select_related("written_by").defer("source")
    by_number = {revision.version: revision for revision in revisions}
    later: Version | None = None
    for number, passages in _versions(viewer, post, max(by_number)):
        if later and later.passages != passages:
            yield later
        revision = by_number[number]
        later = Version(revision.written_at, str(revision.written_by), passages)
    if later:
        # The date of an edit that they could not see would tell them of it.
        yield Version(post.posted_at, str(post.author), later.passages, is_first=True)


def cast_for(viewer: Viewer, scene: Scene) -> list[Character]:
    return participation_in(viewer, scene).cast


def _follows_order(viewer: Viewer, post: Post) -> bool:
    if post.kind != Post.Kind.ORDER or viewer.user is None or post.character is None:
        return False
    land_id = post.character.land_id
    is_theirs = post.character.player_id == viewer.user.pk and land_id in viewer.roles
    return is_theirs or land_id in viewer.creator_of


def _versions(
    viewer: Viewer, post: Post, newest: int, story_only: bool = False
) -> Iterator[tuple[int, list[VisiblePassage]]]:
    """Back from `newest`, each version of which the viewer may read anything, with its number."""
    for last in range(newest, 0, -VERSIONS_READ_AT_ONCE):
        rows = _passages_between(viewer, post.pk, last - VERSIONS_READ_AT_ONCE, last)
        yield from reversed(_by_version(viewer, rows, story_only)[post.pk].items())


def _by_version(
    viewer: Viewer, every_row: Sequence[Any], story_only: bool
) -> dict[int, dict[int, list[VisiblePassage]]]:
    """What the viewer may read of each post, by version."""
    parts: dict[tuple[int, int], list[Part]] = defaultdict(list)
    addresses = _addresses(viewer, every_row)
    # A passage comes once for each Character that it names.
    for (post_id, version, pk), same in groupby(every_row, key=lambda row: row[:3]):
        rows = list(same)
        html, story_html, _, is_private, language, insertions, land_id = rows[0][3:10]
        if story_only and story_html is not None:
            html = story_html
        private_to = insertion = None
        if is_private:
            knows_all = land_id in viewer.creator_of
            names = (name for *_, name, is_known in rows if name and (is_known or knows_all))
            # Who else knows a language is on their own sheets.
            private_to = () if language else tuple(sorted(names))
            if insertions and insertions[story_only]:
                insertion = prose.Insertion(*insertions[story_only])
        address_of = addresses[pk].get if pk in addresses else None
        parts[post_id, version].append(Part(html, private_to, language, insertion, address_of))
    found: dict[int, dict[int, list[VisiblePassage]]] = defaultdict(dict)
    for (post_id, version), its_parts in parts.items():
        found[post_id][version] = join(its_parts)
    return found


def _addresses(viewer: Viewer, rows: Sequence[Any]) -> dict[int, dict[int, str]]:
    """An earlier version's links stay words, so that an edit can take one back."""
    passages = (row[2:6] for row in rows)
    linking = [pk for pk, html, _, is_current in passages if is_current and prose.has_links(html)]
    return addresses_in(viewer, linking) if linking else {}


@prepared
def _latest_passages(viewer: Viewer, post_ids: Sequence[int]) -> QuerySet[Passage, Any]:
    """Of the current version and the one before, which as a rule shows whether it was edited."""
    latest = Passage.objects.filter(post__in=post_ids, version__gte=F("post__version") - 1)
    return _rows(viewer, latest)


@prepared
def _passages_between(
    viewer: Viewer, post_id: int, after: int, last: int
) -> QuerySet[Passage, Any]:
    return _rows(viewer, Passage.objects.filter(post=post_id, version__gt=after, version__lte=last))


def _rows(viewer: Viewer, passages: PassageQuerySet) -> QuerySet[Passage, Any]:
    return passages.addressed_to(viewer).values_list(
        *("post_id", "version", "pk"),
        *("html", "story_html", "is_current", "is_private", "language", "insertions"),
        *("audience__land", "audience__name", "audience__is_known"),
    )
