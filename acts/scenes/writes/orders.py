from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.notices import events
from acts.scenes.models import Order, Passage, Post, Scene
from acts.scenes.writes import lookups
from acts.scenes.writes.drafts import close_drafts_about
from acts.scenes.writes.posting import add_post, announce, find_echo, lock, parse_body, require_open
from acts.scenes.writes.staging import enter
from characters.sheets.models import Character
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.viewer import Viewer

RETURN_NOTE_LIMIT = 5_000


@transaction.atomic
def submit_order(*, actor: User, scene: Scene, character: Character, body: str) -> Order:
    """Send a Character's order. A Creator may send one for an absent Player, marked as such."""
    viewer = require_member(actor, scene.land)
    is_by_proxy = character.player_id != actor.pk
    if not scene.is_story or character.is_npc or (is_by_proxy and not viewer.runs(scene.land)):
        raise PermissionDenied("Only a Character’s own Player may send their orders.")
    lock(scene)
    require_open(scene)
    step_in(scene, character)
    duplicate = find_echo(actor, scene, Post.Kind.ORDER, character, body)
    if duplicate and duplicate.order.status == Order.Status.WAITING:
        return duplicate.order
    passages = parse_body(viewer, scene, body)
    post = add_post(
        viewer, scene, Post.Kind.ORDER, body, passages, character=character, is_by_proxy=is_by_proxy
    )
    order = Order(post=post, scene=scene, sent_at=post.posted_at)
    measure(order, passages)
    order.save(force_insert=True)
    announce(post)
    return order


def steered_by(post: Post) -> int | None:
    """Who may change a post: its writer, but an unanswered order goes with its Character."""
    if post.kind != Post.Kind.ORDER or post.is_by_proxy or post.character is None:
        return post.author_id
    player = post.character.player_id
    is_inherited = player != post.author_id and post.order.status != Order.Status.ANSWERED
    return player if is_inherited else post.author_id


def steers(viewer: Viewer, post: Post) -> bool:
    """An order for an absent Player is its writer's only while they are a Creator."""
    if viewer.owner is None or steered_by(post) != viewer.owner.pk:
        return False
    return not (post.is_by_proxy and post.character) or post.character.land_id in viewer.creator_of


def may_withdraw(viewer: Viewer, post: Post) -> bool:
    return post.kind == Post.Kind.ORDER and steers(viewer, post)


@transaction.atomic
def withdraw_order(*, actor: User, order: Order) -> None:
    viewer = require_member(actor, order.scene.land)
    lock(order.scene)
    order.refresh_from_db(fields=["status"])
    post = Post.objects.visible_to(viewer).for_entries().filter(pk=order.pk).first()
    if post is None or not may_withdraw(viewer, post):
        raise PermissionDenied("That order is not yours to withdraw.")
    if order.status == Order.Status.ANSWERED:
        raise ValidationError("That order has been answered, and is part of the story now.")
    order.status = Order.Status.WITHDRAWN
    order.save(update_fields=["status"])
    order.post.withdrawn_at = clock.now()
    order.post.save(update_fields=["withdrawn_at"])
    close_drafts_about(order.scene, [order])


@transaction.atomic
def return_order(*, actor: User, order: Order, note: str) -> None:
    """Hand an order back with a note for its Player alone. Editing it sends it again."""
    require_creator(actor, order.scene.land)
    lock(order.scene)
    order.refresh_from_db(fields=["status"])
    if order.status != Order.Status.WAITING:
        raise ValidationError(f"That order has already been {order.status}.")
    order.status, order.return_note = Order.Status.RETURNED, note
    order.save(update_fields=["status", "return_note"])
    close_drafts_about(order.scene, [order])
    events.order_returned(order)


def measure(order: Order, passages: Iterable[prose.Passage | Passage]) -> None:
    passages = list(passages)
    asides = [aside for passage in passages for aside in passage.ooc]
    words = sum(len(passage.text.split()) for passage in passages)
    order.has_ooc = bool(asides)
    order.word_count = max(0, words - sum(len(aside.split()) for aside in asides))


def step_in(scene: Scene, character: Character) -> None:
    """A Character may walk into an open scene, unless a Creator has moved them out of it."""
    if character.retired_at:
        raise ValidationError(f"{character} has retired.")
    stays = lookups.departures(scene, character)
    if None in stays:
        return
    if stays or scene.is_private:
        raise ValidationError(f"{character} is not in this scene. A Creator can move them in.")
    enter(scene, character, reads_back=True)
