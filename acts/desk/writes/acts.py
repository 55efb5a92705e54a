"""Writes that record, change and reveal Acts, for any game."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet

from acts.desk.models import Act, ActChange, Handling, Mark
from acts.desk.models.act import QUESTION_LIMIT, REASON_LIMIT
from acts.desk.writes.orders import note_judged, require_waiting
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.forms import check_length


class Judged(NamedTuple):
    """A modifier that was the Creator's own judgement. The record averages these by name."""

    name: str
    value: int
    label: str = ""


def rolls_so_far(scene: Scene, order: Order | None) -> int:
    """The Acts of an order, or the scene's Acts that have none."""
    return sum(_count_acts(scene, order))


def check_not_rolled(scene: Scene, order: Order | None, rolls_seen: int | None) -> None:
    """Before any die is thrown: lock the scene, and refuse a roll from a page that is stale."""
    lock(scene)
    if scene.closed_at:
        raise ValidationError(f"“{scene}” has been closed. Reopen it to roll.")
    if order:
        require_waiting(order)
    if rolls_seen is not None and rolls_seen != rolls_so_far(scene, order):
        raise ValidationError(
            "This was rolled from another tab or by another Creator, so no dice were thrown. "
            "Look at that Act, and roll again only if you want a second one.",
            code="stale",
        )


@transaction.atomic
def record_act(
    *,
    actor: User,
    scene: Scene,
    character: Character,
    details: Mapping[str, Any],
    summary: str,
    public_summary: str,
    order: Order | None = None,
    order_version: int | None = None,
    question: str = "",
    skill: str = "",
    marks: Iterable[Judged] = (),
    group: str = "",
    waiting_on: str = "",
) -> Act:
    """Put an Act on the record, and tick its order. `order_version` is the one on the page."""
    require_creator(actor, scene.land)
    if not scene.is_story or character.land_id != scene.land_id:
        raise PermissionDenied("An Act is for one of the Land’s Characters, in a scene.")
    if order and order.scene_id != scene.pk:
        raise PermissionDenied("That order belongs to another scene.")
    check_length(question, QUESTION_LIMIT)
    check_not_rolled(scene, order, None)
    if order:
        order_version = note_judged(actor, order, order_version, ticked=not waiting_on)
    act = Act.objects.create(
        land=scene.land,
        scene=scene,
        order=order,
        order_version=order_version if order else None,
        order_text=order.post.source(order_version) if order else "",
        character=character,
        player_id=character.player_id,
        question=question,
        skill=skill,
        group=group,
        waiting_on=waiting_on,
        game=scene.land.game,
        details=details,
        summary=summary,
        public_summary=public_summary,
        rolled_by=actor,
    )
    _store_marks(act, marks)
    return act


@transaction.atomic
def change_act(
    *,
    actor: User,
    act: Act,
    what: str,
    details: Mapping[str, Any],
    summary: str,
    public_summary: str,
    reason: str = "",
    marks: Iterable[Judged] | None = None,
    version: int | None = None,
    waiting_on: str = "",
    is_step: bool = False,
) -> Act:
    """Add to an Act's history, keeping what it was. `version` is the one that the actor saw.

    The game checks the actor, since in some games a Player's toss or choice changes an Act.
    Such a step is no correction, and is left out of the history.
    """
    check_length(reason, REASON_LIMIT)
    lock(act.scene)
    stored = Act.objects.get(pk=act.pk)
    if stored.version != (act.version if version is None else version):
        raise ValidationError(
            "This Act was changed while you looked at it. Check it, then try again.", code="stale"
        )
    if not is_step:
        _add_to_history(actor, stored, what, reason)
    act.details, act.summary, act.public_summary = details, summary, public_summary
    act.version, act.waiting_on = stored.version + 1, waiting_on
    settles = stored.waiting_on and not waiting_on
    act.settled_at = clock.now() if settles else stored.settled_at
    changed = ["details", "summary", "public_summary", "version", "waiting_on", "settled_at"]
    act.save(update_fields=changed)
    if settles and act.order_id:
        _tick_if_settled(act)
    if marks is not None:
        act.marks.all().delete()
        _store_marks(act, marks)
    return act


@transaction.atomic
def reveal_act(*, actor: User, act: Act, revealed: bool = True) -> None:
    require_creator(actor, act.land)
    lock(act.scene)
    act.refresh_from_db()
    if act.is_revealed != revealed:
        _add_to_history(actor, act, "Revealed to the Players" if revealed else "Hidden again")
        act.is_revealed = revealed
        act.save(update_fields=["is_revealed"])


def _tick_if_settled(act: Act) -> None:
    if not Act.objects.filter(order=act.order_id).exclude(waiting_on="").exists():
        Handling.objects.filter(order=act.order_id, creator=act.rolled_by_id).update(is_ticked=True)


def _add_to_history(actor: User, act: Act, what: str, reason: str = "") -> None:
    ActChange.objects.create(
        act=act,
        actor=actor,
        what=what,
        reason=reason,
        details_before=act.details,
        summary_before=act.summary,
    )


def _store_marks(act: Act, marks: Iterable[Judged]) -> None:
    Mark.objects.bulk_create(Mark(act=act, **mark._asdict()) for mark in marks)


@prepared
def _count_acts(scene: Scene, order: Order | None) -> QuerySet[Any, int]:
    acts = Act.objects.filter(scene=scene, order=order).values("scene")
    return acts.annotate(count=Count("pk")).values_list("count", flat=True)
