"""Writes for what is said out of character."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.notices.sending import creators_of
from acts.scenes.models import Post, Scene, ThreadMember
from acts.scenes.writes.posting import (
    add_post,
    announce,
    find_duplicate_talk,
    lock,
    parse_body,
    require_open,
)
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.models import Land


@transaction.atomic
def post_talk(*, actor: User, scene: Scene, body: str) -> Post:
    """Say something out of character, in a scene or in table talk. It joins no queue."""
    viewer = require_member(actor, scene.land)
    lock(scene)
    if not viewer.runs(scene.land) and (
        scene.kind == Scene.Kind.LORE
        or (
            scene.is_private
            and not scene.cast().played_by(viewer).exists()
            and not scene.members.filter(user=actor).exists()
        )
    ):
        raise PermissionDenied("You have no Character here.")
    require_open(scene)
    if duplicate := find_duplicate_talk(viewer, scene, Post.Kind.TALK, None, body):
        return duplicate
    return announce(add_post(viewer, scene, Post.Kind.TALK, body, parse_body(viewer, scene, body)))


@transaction.atomic
def open_private_thread(
    *, actor: User, land: Land, title: str, body: str, members: Iterable[User] = ()
) -> Scene:
    """With these members or, given none, with the Creators, who can read it in either case."""
    viewer = require_member(actor, land)
    others = set(members) - {actor} or set(creators_of(land.pk))
    if land.memberships.filter(user__in=others).count() != len(others):
        raise ValidationError("Someone whom you chose is no longer a member of this Land.")
    scene = land.scenes.create(kind=Scene.Kind.TALK, title=title, is_private=True, opened_by=actor)
    ThreadMember.objects.bulk_create(ThreadMember(scene=scene, user=u) for u in {actor, *others})
    announce(add_post(viewer, scene, Post.Kind.TALK, body, parse_body(viewer, scene, body)))
    return scene


@transaction.atomic
def make_announcement(*, actor: User, land: Land, title: str, body: str) -> Scene:
    """A thread of table talk, of whose first post every member is told."""
    viewer = require_creator(actor, land)
    scene = land.scenes.create(kind=Scene.Kind.TALK, title=title, opened_by=actor)
    kind = Post.Kind.ANNOUNCEMENT
    announce(add_post(viewer, scene, kind, body, parse_body(viewer, scene, body)))
    return scene
