"""Writes that decide when an Act leaves the desk: a result tells it, or it is set aside."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from acts.desk.models import Act
from acts.desk.models.act import UNTOLD, ActQuerySet
from acts.desk.writes.acts import add_to_history, check_not_changed
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


@transaction.atomic
def set_act_aside(*, actor: User, act: Act, aside: bool = True, version: int | None = None) -> None:
    """Take an untold Act off the desk, or bring it back. It stays in the record."""
    require_creator(actor, act.land)
    lock(act.scene)
    act.refresh_from_db()
    if act.is_set_aside == aside:
        return
    if aside:
        check_not_changed(act, version)
        if act.waiting_on:
            raise ValidationError(f"This Act waits for {act.waiting_on}. Call it off first.")
    add_to_history(actor, act, "Set aside, untold" if aside else "Brought back to the desk")
    act.is_set_aside = aside
    act.save(update_fields=["is_set_aside"])


@transaction.atomic
def tick_act(*, actor: User, act: Act, ticked: bool) -> None:
    """Say whether the actor's next result tells this Act. Only its roller's tick is kept."""
    require_creator(actor, act.land)
    Act.objects.filter(pk=act.pk, rolled_by=actor).update(is_ticked=ticked)


def acts_told(
    actor: User, scene: Scene, orders: Collection[Order], tells: Collection[str] | None
) -> ActQuerySet:
    """The settled Acts of these orders, those rolled with them, and those named in `tells`.

    With `tells` None, the actor's own Acts with no order stand for it.
    """
    acts = Act.objects.filter(scene=scene)
    groups = acts.filter(order__in=orders).exclude(group="").values("group")
    chosen = Q(order=None, rolled_by=actor) if tells is None else Q(public_id__in=tells)
    others = UNTOLD & (chosen | Q(order=None, group__in=groups))
    own = Q(order__in=orders, order__status=Order.Status.WAITING)
    return acts.filter(own | others, waiting_on="")
