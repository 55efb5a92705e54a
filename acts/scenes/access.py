"""How a view finds a scene or a post. Hidden and missing are one 404."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.http import Http404
from django.shortcuts import get_object_or_404

from acts.scenes.models import Post, ReadMark, Scene
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


class SceneAndMark(NamedTuple):
    scene: Scene
    read_to: datetime | None
    #: Whether it has a story so far, which this reader may yet be unable to see.
    has_summary: bool


def scene_with_read_mark(viewer: Viewer, public_id: str) -> SceneAndMark:
    for scene in _scene(viewer, public_id):
        return SceneAndMark(scene, getattr(scene, "read_to", None), scene.has_summary)
    raise Http404


def scene_to_read(viewer: Viewer, public_id: str) -> Scene:
    return scene_with_read_mark(viewer, public_id).scene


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
def _scene(viewer: Viewer, public_id: str) -> QuerySet[Any]:
    scenes = Scene.objects.visible_to(viewer).filter(public_id=public_id).select_related("land")
    summary = Post.objects.filter(scene=OuterRef("pk"), kind=Post.Kind.SUMMARY)
    scenes = scenes.annotate(has_summary=Exists(summary))
    if viewer.owner:
        marks = ReadMark.objects.filter(user=viewer.owner, scene=OuterRef("pk"))
        scenes = scenes.annotate(read_to=Subquery(marks.values("read_to")))
    return scenes.defer("land__description", "land__description_html")
