"""What sending a post has to look up, prepared so that the scene's lock is held briefly."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Count, F, QuerySet

from acts.scenes.models import Post, Presence, Scene
from characters.sheets.models import Character, Language
from kh_site import prose
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


@prepared
def locked_scene(scene: Scene) -> QuerySet[Scene, tuple[datetime | None, bool]]:
    locked = Scene.objects.select_for_update(no_key=True).filter(pk=scene.pk)
    return locked.values_list("closed_at", "is_private")


@prepared
def last_moment(scene: Scene) -> QuerySet[Post, datetime]:
    moments = Post.objects.filter(scene=scene).values_list("posted_at", flat=True)
    return moments.order_by("-posted_at")[:1]


@prepared
def names(viewer: Viewer, land_id: int) -> QuerySet[Character, tuple[str, int]]:
    known = Character.objects.visible_to(viewer).on_roster().filter(land=land_id)
    return known.values_list("name", "pk")


def voices(viewer: Viewer, land_id: int, body: str) -> dict[str, int]:
    """The colour of each NPC, if the text gives any a line."""
    if not prose.has_npc_lines(body):
        return {}
    npcs = Character.objects.visible_to(viewer).filter(land=land_id, player=None)
    return dict(npcs.on_roster().values_list("name", "voice"))


def languages(
    viewer: Viewer, land_id: int, body: str, edited: Post | None
) -> tuple[dict[str, frozenset[int]], list[str]]:
    """Who knows each language that the writer may use, and the names of the Land's others.

    In a post that is `edited`, a language keeps the readers that it had.
    """
    if not prose.has_foreign_words(body):
        return {}, []
    every = Language.objects.filter(land=land_id)
    found = _by_name(every.visible_to(viewer).values_list("name", "speakers"))
    if edited:
        earlier = edited.passages.exclude(language="").values_list("language", "audience")
        found |= _by_name(earlier)
    return found, list(every.values_list("name", flat=True))


def _by_name(rows: Iterable[tuple[str, int | None]]) -> dict[str, frozenset[int]]:
    speakers = defaultdict(list)
    for name, speaker in rows:
        speakers[name].append(speaker)
    return {name: frozenset(filter(None, ids)) for name, ids in speakers.items()}


@prepared
def latest_post(author: User, scene: Scene, since: datetime) -> QuerySet[Any]:
    """With what was typed, as `typed`."""
    posts = Post.objects.filter(
        author=author, scene=scene, posted_at__gt=since, revisions__version=F("version")
    )
    return posts.annotate(typed=F("revisions__source")).order_by("-posted_at")[:1]


@prepared
def posts_since(author: User, since: datetime) -> QuerySet[Any, int]:
    posts = Post.objects.filter(author=author, posted_at__gt=since).values("author")
    return posts.annotate(sent=Count("pk")).values_list("sent", flat=True)


@prepared
def departures(scene: Scene, character: Character) -> QuerySet[Presence, datetime | None]:
    """When each of their stays ended: None for one that has not."""
    stays = Presence.objects.filter(scene=scene, character=character)
    return stays.values_list("left_at", flat=True)
