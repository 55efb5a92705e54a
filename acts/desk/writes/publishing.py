"""Publishes from the desk, after checking what changed while the Creator wrote."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from acts.desk.models import Act, Change
from acts.desk.models.change import version_of_changes
from acts.desk.writes.changes import change_sheets
from acts.desk.writes.next_scenes import change_scenes
from acts.desk.writes.telling import acts_told
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import lock, publish_result
from acts.turns.writes import set_deadline
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.web.versions import Stale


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
    last_result_at: datetime | None = None,
    tells: Collection[str] | None = None,
    acts_seen: Mapping[str, str] | None = None,
    changes_seen: str | None = None,
    closes: bool = False,
) -> Post:
    """Publish a result, unless something that it rests on has changed.

    `orders` and `acts_seen` give the version of each order and Act that the Creator has read,
    where it is known. Any result after `last_result_at` stops it, and so does another Creator's
    after `caught_up_at`. `tells` names the Acts that it tells beside those of its orders.
    The actor's staged changes go out with it, if they are those of `changes_seen`.
    """
    require_creator(actor, scene.land)
    lock(scene)
    told = list(acts_told(actor, scene, list(orders), tells).select_related("character"))
    results = _new_results(actor, scene, last_result_at, caught_up_at)
    changes = list(Change.objects.staged_by(actor, scene))
    news = [*results, *_edited_orders(orders), *_changed_acts(told, acts_seen)]
    if changes_seen not in (None, version_of_changes(changes)):
        news.append("What goes out with this result has been changed.")
    if news:
        way_on = "change yours or tick the box" if results else "publish again"
        raise Stale(f"{' '.join(news)} Nothing was published: take a look, then {way_on}.")
    result = publish_result(actor=actor, scene=scene, body=body, orders=orders, speaker=speaker)
    Act.objects.filter(pk__in=[act.pk for act in told]).update(told_in=result)
    if due_at:
        set_deadline(actor=actor, result=result, due_at=due_at)
    change_sheets(actor, result, [one for one in changes if one.is_of_sheet])
    change_scenes(actor, result, [one for one in changes if not one.is_of_sheet], closes=closes)
    return result


def _new_results(
    actor: User, scene: Scene, last_result_at: datetime | None, caught_up_at: datetime | None
) -> list[str]:
    unseen = Q(posted_at__gt=last_result_at) if last_result_at else Q()
    if caught_up_at:
        unseen |= Q(posted_at__gt=caught_up_at) & ~Q(author=actor)
    results = scene.posts.standing().filter(unseen, kind=Post.Kind.RESULT)
    other = results.select_related("author").last() if unseen else None
    if other is None:
        return []
    if other.author == actor:
        return ["You published a result here from another tab or device."]
    return [f"{other.author} published a result here while you wrote."]


def _edited_orders(orders: Mapping[Order, str | None]) -> list[str]:
    versions = dict(Post.objects.filter(order__in=orders).values_list("pk", "version"))
    edited = [one for one, read in orders.items() if read not in (None, str(versions[one.pk]))]
    return [f"{order.post.byline}’s order has been edited." for order in edited]


def _changed_acts(told: list[Act], seen: Mapping[str, str] | None) -> list[str]:
    changed = [a for a in told if seen is not None and seen.get(a.public_id) != str(a.version)]
    return [f"{who}’s dice have changed." for who in dict.fromkeys(a.character for a in changed)]
