"""Publishes from the desk, after checking what changed while the Creator wrote."""

from collections.abc import Mapping
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import lock, publish_result
from acts.turns.writes import set_deadline
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


@transaction.atomic
def publish_from_desk(
    *,
    actor: User,
    scene: Scene,
    body: str,
    orders: Mapping[Order, str | None],
    speaker: Character | None = None,
    due_at: datetime | None = None,
    caught_up_at: datetime | None = None,
) -> Post:
    """`orders` gives the version of each that the Creator has read, where it is known."""
    require_creator(actor, scene.land)
    lock(scene)
    _check_for_news(actor, scene, orders, caught_up_at)
    result = publish_result(actor=actor, scene=scene, body=body, orders=orders, speaker=speaker)
    if due_at:
        set_deadline(actor=actor, result=result, due_at=due_at)
    return result


def _check_for_news(
    actor: User, scene: Scene, orders: Mapping[Order, str | None], caught_up_at: datetime | None
) -> None:
    news = []
    if caught_up_at:
        results = scene.posts.standing().filter(kind=Post.Kind.RESULT, posted_at__gt=caught_up_at)
        if other := results.exclude(author=actor).select_related("author").first():
            news.append(f"{other.author} published a result here while you wrote.")
    versions = dict(Post.objects.filter(order__in=orders).values_list("pk", "version"))
    for order, read in orders.items():
        if read not in (None, str(versions[order.pk])):
            news.append(f"{order.post.byline}’s order has been edited.")
    if news:
        raise ValidationError(
            f"{' '.join(news)} Nothing was published: take a look, then publish again.", code="news"
        )
