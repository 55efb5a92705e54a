from collections.abc import Iterable, Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.notices import events
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes.drafts import close_drafts_about
from acts.scenes.writes.posting import add_post, announce, find_echo, lock, parse_body, require_open
from characters.sheets.models import Character
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


@transaction.atomic
def publish_result(
    *,
    actor: User,
    scene: Scene,
    body: str,
    orders: Iterable[Order] = (),
    speaker: Character | None = None,
) -> Post:
    """Publish one narrative that answers any number of orders, as the Creator or as an NPC."""
    viewer = require_creator(actor, scene.land)
    if not scene.is_story or (
        speaker and not (speaker.is_npc and speaker.land_id == scene.land_id)
    ):
        raise PermissionDenied("A result goes in a scene, spoken by its Creator or by an NPC.")
    lock(scene)
    require_open(scene)
    wanted = {order.pk for order in orders}
    fresh = scene.orders.filter(pk__in=wanted)
    answered = list(fresh.select_related("post__character", "result__author"))
    if len(answered) != len(wanted):
        raise PermissionDenied("A result answers orders of its own scene.")
    duplicate = find_echo(actor, scene, Post.Kind.RESULT, speaker, body)
    if duplicate and all(order.result_id == duplicate.pk for order in answered):
        return duplicate
    passages = parse_body(viewer, scene, body)
    for order in answered:
        _check_answerable(order, passages)
    result = add_post(viewer, scene, Post.Kind.RESULT, body, passages, character=speaker)
    fresh.update(status=Order.Status.ANSWERED, result=result)
    close_drafts_about(scene, answered)
    return announce(result)


@transaction.atomic
def retract_result(*, actor: User, result: Post) -> None:
    """Take a result back from the Players. Its orders wait again, and its text is kept."""
    require_creator(actor, result.scene.land)
    if result.kind != Post.Kind.RESULT:
        raise PermissionDenied("Only a result can be retracted.")
    lock(result.scene)
    result.refresh_from_db(fields=["withdrawn_at"])
    if result.withdrawn_at:
        return
    result.withdrawn_at = clock.now()
    result.save(update_fields=["withdrawn_at"])
    result.answers.update(status=Order.Status.WAITING, result=None)
    events.post_changed(result)


def _check_answerable(order: Order, passages: Sequence[prose.Passage]) -> None:
    name = order.post.byline
    if order.result is not None:
        raise ValidationError(
            f"{order.result.author} has already answered {name}’s order, so nothing was published."
        )
    if order.status != Order.Status.WAITING:
        raise ValidationError(f"{name}’s order has been {order.status}, so nothing was published.")
    if not any(p.audience is None or order.post.character_id in p.audience for p in passages):
        raise ValidationError({"body": f"This answers {name}, who could read none of it."})
