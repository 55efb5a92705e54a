"""How a view finds a scene, a post or an order. Hidden and missing are one 404."""

from django.shortcuts import get_object_or_404

from acts.scenes.models import Order, Post, Scene
from kh_site.lands.viewer import Viewer


def scene_to_read(viewer: Viewer, public_id: str) -> Scene:
    scenes = Scene.objects.visible_to(viewer).select_related("land")
    return get_object_or_404(scenes, public_id=public_id)


def scene_to_run(viewer: Viewer, public_id: str) -> Scene:
    scenes = Scene.objects.run_by(viewer).select_related("land")
    return get_object_or_404(scenes, public_id=public_id)


def post_to_read(viewer: Viewer, public_id: str) -> Post:
    posts = Post.objects.visible_to(viewer).select_related("scene__land", "author", "character")
    return get_object_or_404(posts, public_id=public_id)


def order_to_run(viewer: Viewer, public_id: str) -> Order:
    orders = Order.objects.run_by(viewer).select_related("scene__land", "post__character")
    return get_object_or_404(orders, post__public_id=public_id)


def scene_to_play(viewer: Viewer, public_id: str) -> Scene:
    scenes = Scene.objects.visible_to(viewer).filter(land__in=viewer.member_of)
    return get_object_or_404(
        scenes.exclude(kind=Scene.Kind.LORE).select_related("land"), public_id=public_id
    )
