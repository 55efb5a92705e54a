"""A Say is a post in character that asks for no ruling. It can become an order, and the reverse."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.meaning.stored import catch_up_soon
from acts.notices import events
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes.drafts import close_drafts_about
from acts.scenes.writes.orders import measure, steers, step_in
from acts.scenes.writes.posting import (
    add_post,
    announce,
    find_duplicate_talk,
    lock,
    parse_body,
    require_open,
)
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_member
from kh_site.lands.viewer import Viewer


@transaction.atomic
def say(*, actor: User, scene: Scene, character: Character, body: str) -> Post:
    viewer = require_member(actor, scene.land)
    if not scene.is_story or character.player_id != actor.pk:
        raise PermissionDenied("Only a Character’s own Player may speak for them.")
    lock(scene)
    require_open(scene)
    step_in(scene, character)
    if duplicate := find_duplicate_talk(viewer, scene, Post.Kind.SAY, character, body):
        return duplicate
    passages = parse_body(viewer, scene, body)
    return announce(add_post(viewer, scene, Post.Kind.SAY, body, passages, character=character))


def may_turn(viewer: Viewer, post: Post) -> bool:
    """Whether they may turn it from a Say into an order, or back. An answered order stays one."""
    character = post.character
    if post.kind not in (Post.Kind.ORDER, Post.Kind.SAY) or character is None:
        return False
    if post.withdrawn_at or post.hidden_at or post.scene.closed_at or viewer.owner is None:
        return False
    if character.land_id in viewer.creator_of:
        return True
    return character.is_played_by(viewer) and (post.kind == Post.Kind.SAY or steers(viewer, post))


@transaction.atomic
def turn_into_order(*, actor: User, post: Post) -> Order:
    """It keeps its place in the scene, and joins the end of the queue."""
    post = _to_turn(actor, post)
    order = Order.objects.filter(post=post).first() or Order(post=post, scene=post.scene)
    if post.kind == Post.Kind.ORDER:
        return order
    assert post.character is not None
    if post.character.is_npc:
        raise ValidationError(f"{post.character} is an NPC now, and sends no orders.")
    step_in(post.scene, post.character)
    _become(post, Post.Kind.ORDER)
    order.status, order.sent_at = Order.Status.WAITING, clock.now()
    measure(order, post.passages.filter(is_current=True))
    order.save()
    catch_up_soon()
    events.post_turned(post, actor)
    return order


@transaction.atomic
def turn_into_say(*, actor: User, post: Post) -> None:
    """Its row in the queue stays, as withdrawn, so that any dice rolled for it still stand."""
    post = _to_turn(actor, post)
    if post.kind == Post.Kind.SAY:
        return
    order = post.order
    if order.status == Order.Status.ANSWERED:
        raise ValidationError("That order has been answered, and is part of the story now.")
    _become(post, Post.Kind.SAY)
    order.status = Order.Status.WITHDRAWN
    order.save(update_fields=["status"])
    close_drafts_about(post.scene, [order])
    events.post_turned(post, actor)


def _to_turn(actor: User, post: Post) -> Post:
    """As it is under the scene's lock."""
    viewer = require_member(actor, post.scene.land)
    lock(post.scene)
    require_open(post.scene)
    posts = Post.objects.visible_to(viewer).select_related("scene", "character", "order")
    fresh = posts.filter(pk=post.pk).first()
    if fresh is None or not may_turn(viewer, fresh):
        raise PermissionDenied("That post is not yours to change.")
    return fresh


def _become(post: Post, kind: Post.Kind) -> None:
    post.kind = kind
    post.save(update_fields=["kind"])
