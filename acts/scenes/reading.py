"""Posts as one reader may see them. Pages, previews, mail and exports all start here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from django.utils.safestring import SafeString, mark_safe

from acts.links.anchors import addresses_in
from acts.scenes.models import Order, Passage, Post, Scene
from acts.scenes.participation import participation_in
from characters.sheets.models import Character
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


@dataclass(frozen=True)
class VisiblePassage:
    """A private passage, or a run of open ones joined so that no seam marks a hidden one."""

    #: With each link to a Character or lore page as its plain words, so it can be sent anywhere.
    html: SafeString
    #: None when it is open. Otherwise who is named: nobody means the Creators only.
    private_to: tuple[str, ...] | None
    #: With the links that this reader may follow, if it has any. They are no part of its version.
    linked: SafeString | None = field(default=None, compare=False, repr=False)

    @property
    def shown(self) -> SafeString:
        """For this reader's own page."""
        return self.linked or self.html

    @property
    def label(self) -> str:
        return f"Private to {', '.join(self.private_to or ['the Creators'])}"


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
        return prose.to_text("".join(passage.html for passage in self.passages), unfold=True)


@dataclass(frozen=True)
class Version:
    written_at: datetime
    written_by: str
    passages: list[VisiblePassage]


def entries(viewer: Viewer, posts: Iterable[Post], *, story_only: bool = False) -> list[Entry]:
    """Fill in posts that came through `Post.visible_to`, with `scene` and `character` at hand.

    With `story_only`, out-of-character talk is left out, and so is a post with nothing else.
    """
    found = {post.pk: Entry(post) for post in posts}
    for pk, versions in _visible_passages(viewer, list(found), story_only=story_only).items():
        entry = found[pk]
        entry.passages = versions.get(entry.post.version, [])
        entry.is_edited = any(older != entry.passages for older in versions.values())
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


def history(viewer: Viewer, post: Post) -> list[Version]:
    """Each version that looked different to this reader, oldest first."""
    revisions = post.revisions.select_related("written_by").defer("source")
    by_number = {revision.version: revision for revision in revisions}
    versions: list[Version] = []
    for number, passages in _visible_passages(viewer, [post.pk])[post.pk].items():
        if not versions:
            # The date of an edit that they could not see would tell them of it.
            versions.append(Version(post.posted_at, str(post.author), passages))
        elif passages != versions[-1].passages:
            revision = by_number[number]
            versions.append(Version(revision.written_at, str(revision.written_by), passages))
    return versions


def cast_for(viewer: Viewer, scene: Scene) -> list[Character]:
    return participation_in(viewer, scene).cast


def _follows_order(viewer: Viewer, post: Post) -> bool:
    if post.kind != Post.Kind.ORDER or viewer.user is None or post.character is None:
        return False
    land_id = post.character.land_id
    is_theirs = post.character.player_id == viewer.user.pk and land_id in viewer.roles
    return is_theirs or land_id in viewer.creator_of


def _visible_passages(
    viewer: Viewer, post_ids: Sequence[int], *, story_only: bool = False
) -> dict[int, dict[int, list[VisiblePassage]]]:
    """What the viewer may read of each post, by version."""
    found: dict[int, dict[int, list[VisiblePassage]]] = defaultdict(dict)
    every_row = _passages(viewer, post_ids)
    addresses = _addresses(viewer, every_row)
    # A passage comes once for each Character that it names.
    for (post_id, version, pk), same in groupby(every_row, key=lambda row: row[:3]):
        rows = list(same)
        html, story_html, _, is_private, land_id = rows[0][3:8]
        passages = found[post_id].setdefault(version, [])
        if story_only and story_html is not None:
            html = story_html
        if not html:
            continue
        linked = prose.fill_links(html, addresses[pk].get) if pk in addresses else None
        html, private_to = prose.without_links(html), None
        if is_private:
            knows_all = land_id in viewer.creator_of
            names = (name for *_, name, is_known in rows if name and (is_known or knows_all))
            private_to = tuple(sorted(names))
        elif passages and passages[-1].private_to is None:
            before = passages.pop()
            if linked or before.linked:
                linked = before.shown + (linked or html)
            html = before.html + html
        passages.append(
            VisiblePassage(mark_safe(html), private_to, mark_safe(linked) if linked else None)
        )
    return found


def _addresses(viewer: Viewer, rows: Sequence[Any]) -> dict[int, dict[int, str]]:
    """An earlier version's links stay words, so that an edit can take one back."""
    passages = (row[2:6] for row in rows)
    linking = [pk for pk, html, _, is_current in passages if is_current and prose.has_links(html)]
    return addresses_in(viewer, linking) if linking else {}


@prepared
def _passages(viewer: Viewer, post_ids: Sequence[int]) -> QuerySet[Passage, Any]:
    return (
        Passage.objects.filter(post__in=post_ids)
        .addressed_to(viewer)
        .values_list(
            *("post_id", "version", "pk"),
            *("html", "story_html", "is_current", "is_private", "audience__land"),
            *("audience__name", "audience__is_known"),
        )
    )
