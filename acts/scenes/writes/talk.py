from django.core.exceptions import PermissionDenied
from django.db import transaction

from acts.scenes.models import Post, Scene
from acts.scenes.writes.posting import add_post, announce, find_echo, lock, parse_body, require_open
from kh_site.accounts.models import User
from kh_site.lands.access import require_member


@transaction.atomic
def post_talk(*, actor: User, scene: Scene, body: str) -> Post:
    """Say something out of character, in a scene or in table talk. It joins no queue."""
    viewer = require_member(actor, scene.land)
    lock(scene)
    if not viewer.runs(scene.land) and (
        scene.kind == Scene.Kind.LORE
        or (scene.is_private and not scene.cast().played_by(viewer).exists())
    ):
        raise PermissionDenied("You have no Character here.")
    require_open(scene)
    duplicate = find_echo(actor, scene, Post.Kind.TALK, None, body)
    if (
        duplicate
        and not scene.posts.visible_to(viewer).filter(posted_at__gt=duplicate.posted_at).exists()
    ):
        return duplicate
    return announce(add_post(viewer, scene, Post.Kind.TALK, body, parse_body(viewer, scene, body)))
