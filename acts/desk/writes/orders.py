"""Writes that tick an order, rule No Act or return it."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.desk.models import Handling
from acts.scenes.models import Order
from acts.scenes.writes import lock, return_order
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.versions import check_version


@transaction.atomic
def rule_no_act(*, actor: User, order: Order, version: int | None = None) -> None:
    """Nothing in the order, or in its edit, is in doubt. `version` is the one on the page."""
    require_creator(actor, order.scene.land)
    lock(order.scene)
    require_waiting(order)
    note_judged(actor, order, version)


@transaction.atomic
def tick_order(*, actor: User, order: Order, ticked: bool) -> None:
    """Say whether the actor's next result answers this order."""
    require_creator(actor, order.scene.land)
    keep([Handling(order=order, creator=actor, is_ticked=ticked)], "is_ticked")


@transaction.atomic
def hand_back(*, actor: User, order: Order, note: str, version: int | None = None) -> None:
    """Return an order. Once rewritten it comes up afresh, with any Act that it had."""
    require_creator(actor, order.scene.land)
    check_not_edited(order, version)
    return_order(actor=actor, order=order, note=note)
    order.handlings.update(is_ticked=False)
    if not order.acts.exists():
        order.handlings.update(judged_version=None)


def require_waiting(order: Order) -> None:
    """The scene must be locked."""
    [(order.status, order.post.version)] = _standing(order)
    if order.status != Order.Status.WAITING:
        raise ValidationError(f"{order.post.byline}’s order has been {order.status}.")


def check_not_edited(order: Order, version: int | None) -> None:
    """Lock the scene, and stop a reply to a version of the order that is no longer its last."""
    lock(order.scene)
    [(order.status, order.post.version)] = _standing(order)
    check_version(
        version,
        order.post.version,
        f"{order.post.byline}’s order has been edited, so nothing was sent. "
        "Read it as it is now, then send yours again.",
    )


def note_judged(actor: User, order: Order, version: int | None, *, ticked: bool = True) -> int:
    return note_all_judged(actor, [(order, version, ticked)])[0]


def note_all_judged(actor: User, judged: Iterable[tuple[Order, int | None, bool]]) -> list[int]:
    """Takes each order with the version on the page and its tick. Gives the versions judged."""
    versions, handlings = [], {}
    for order, version, ticked in judged:
        versions.append(max(1, min(version or order.post.version, order.post.version)))
        handlings[order] = Handling(
            order=order, creator=actor, judged_version=versions[-1], is_ticked=ticked
        )
    keep(handlings.values(), "judged_version", "is_ticked")
    return versions


def keep(handlings: Iterable[Handling], *fields: str) -> None:
    Handling.objects.bulk_create(
        handlings, update_conflicts=True, unique_fields=["order", "creator"], update_fields=fields
    )


@prepared
def _standing(order: Order) -> QuerySet[Order, tuple[str, int]]:
    return Order.objects.filter(pk=order.pk).values_list("status", "post__version")
