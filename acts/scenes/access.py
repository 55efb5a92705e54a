"""How a view finds a scene or a post. Hidden and missing are one 404."""

from typing import Any, NamedTuple

from django.db.models import Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Subquery
from django.http import Http404
from django.shortcuts import get_object_or_404

from acts.scenes.models import Pin, Post, ReadMark, Scene
from acts.scenes.models.read_mark import Unread
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


class SceneAndMark(NamedTuple):
    scene: Scene
    #: None if they have never read here.
    unread: Unread | None
    #: Whether it has a story so far, which this reader may yet be unable to see.
    has_summary: bool


def scene_with_read_mark(viewer: Viewer, public_id: str) -> SceneAndMark:
    if not (rows := _scene(viewer, public_id, with_mark=viewer.owner is not None)):
        raise Http404
    scene, unread = rows[0], None
    if read_to := getattr(scene, "read_to", None):
        gaps = [(row.gap_after, row.gap_until) for row in rows if row.gap_until]
        unread = Unread.stored(read_to, gaps)
    elif scene.read_by_all_to:
        unread = Unread.stored(scene.read_by_all_to, [])
    return SceneAndMark(scene, unread, scene.has_summary)


def scene_to_read(viewer: Viewer, public_id: str) -> Scene:
    for scene in _scene(viewer, public_id, with_mark=False):
        found: Scene = scene
        return found
    raise Http404


def scene_to_play(viewer: Viewer, public_id: str) -> Scene:
    scene = scene_to_read(viewer, public_id)
    if scene.kind == Scene.Kind.LORE or not viewer.belongs_to(scene.land):
        raise Http404
    return scene


def scene_to_run(viewer: Viewer, public_id: str) -> Scene:
    scene = scene_to_read(viewer, public_id)
    if not viewer.runs(scene.land):
        raise Http404
    return scene


def post_to_read(viewer: Viewer, public_id: str) -> Post:
    posts = Post.objects.visible_to(viewer).select_related("scene__land", "author", "character")
    return get_object_or_404(posts, public_id=public_id)


@prepared
def _scene(viewer: Viewer, public_id: str, with_mark: bool) -> QuerySet[Any]:
    """With the mark, the scene comes once for each of its gaps, which saves a query."""
    scenes = Scene.objects.visible_to(viewer).filter(public_id=public_id).select_related("land")
    summary = Post.objects.filter(scene=OuterRef("pk"), kind=Post.Kind.SUMMARY)
    pins = Pin.objects.filter(scene=OuterRef("pk"))
    scenes = scenes.annotate(has_summary=Exists(summary), has_pins=Exists(pins))
    if with_mark:
        own = ReadMark.objects.filter(user=viewer.owner, scene=OuterRef("pk"))
        scenes = scenes.alias(own_mark=Subquery(own.values("pk")))
        mark = FilteredRelation("read_marks", condition=Q(read_marks__pk=F("own_mark")))
        scenes = scenes.annotate(mark=mark).annotate(
            read_to=F("mark__read_to"),
            gap_after=F("mark__gaps__after"),
            gap_until=F("mark__gaps__until"),
        )
    return scenes.defer("land__description", "land__description_html")
