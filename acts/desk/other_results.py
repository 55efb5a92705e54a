"""Which of a scene's results a Creator's own was written after, and which have come since.

The version is a result's `posted_at`, which grows within a scene whatever the clock does.
"""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, QuerySet

from acts.scenes.models import Post, Scene
from acts.scenes.reading import Entry, entries
from acts.scenes.thread import from_cursor, to_cursor
from acts.scenes.writes.posting import TICK
from kh_site.accounts.models import User
from kh_site.drafts.models import Draft, DraftQuerySet, drafts_in
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.versions import versions_in

RESULTS_SHOWN = 3


class OtherResults(NamedTuple):
    version: datetime
    #: The latest few that came after it and still stand, oldest first.
    entries: list[Entry]

    @property
    def cursor(self) -> str:
        return to_cursor(self.version)

    @property
    def last_cursor(self) -> str:
        return to_cursor(self.entries[-1].post.posted_at) if self.entries else ""


def draft_key(scene: Scene) -> str:
    return f"result:{scene.public_id}"


def drafts_for(key: str) -> DraftQuerySet:
    return Draft.objects.filter(key=key).exclude(text="")


def results_missed(viewer: Viewer, scene: Scene) -> OtherResults:
    """For a newly opened result box: none, unless its draft is older than a result."""
    assert viewer.user is not None
    for latest, has_draft in _latest(viewer.user, scene, draft_key(scene)):
        drafts = drafts_in(viewer.user, draft_key(scene)) if has_draft else []
        begun = min((_begun_after(draft) for draft in drafts if draft.text), default=latest)
        return results_since(viewer, scene, begun) if begun < latest else OtherResults(latest, [])
    return OtherResults(scene.opened_at - TICK, [])


def results_since(viewer: Viewer, scene: Scene, version: datetime) -> OtherResults:
    posts = _since(viewer, scene, version)[::-1]
    for post in posts:
        post.scene = scene
    return OtherResults(version, entries(viewer, posts) if posts else [])


@prepared
def _since(viewer: Viewer, scene: Scene, version: datetime) -> QuerySet[Post]:
    results = Post.objects.visible_to(viewer).standing().for_entries()
    later = results.filter(scene=scene, kind=Post.Kind.RESULT, posted_at__gt=version)
    return later.order_by("-posted_at")[:RESULTS_SHOWN]


@prepared
def _latest(creator: User, scene: Scene, key: str) -> QuerySet[Any, Any]:
    has_draft = Exists(drafts_for(key).filter(user=creator))
    results = Post.objects.filter(scene=scene, kind=Post.Kind.RESULT).order_by("-posted_at")
    return results.annotate(has_draft=has_draft).values_list("posted_at", "has_draft")[:1]


def _begun_after(draft: Draft) -> datetime:
    """A draft that holds only its text has no version, and the clock must do."""
    return from_cursor(versions_in(draft.fields or {}).get("results")) or draft.saved_at
