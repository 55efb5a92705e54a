"""Writes that record, change and reveal Acts, for any game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet

from acts.desk.models import Act, ActChange, Handling, Mark
from acts.desk.models.act import QUESTION_LIMIT, REASON_LIMIT
from acts.desk.writes.orders import note_all_judged, note_judged, require_waiting
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import create_all
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.forms import check_length
from kh_site.web.versions import Stale, check_version


class Judged(NamedTuple):
    """A modifier that was the Creator's own judgement. The record averages these by name."""

    name: str
    value: int
    label: str = ""


def rolls_so_far(scene: Scene, order: Order | None) -> int:
    """The Acts of an order, or the scene's Acts that have none."""
    return sum(_count_acts(scene, order))


def check_not_rolled(
    scene: Scene,
    order: Order | None,
    rolls_seen: int | None,
    character: Character | None = None,
    *,
    together: bool = False,
) -> None:
    """Before any die is thrown: lock the scene, and refuse a roll from a page that is stale.

    With no order, only a like roll counts: one for `character`, alone or `together` as this is.
    """
    lock(scene)
    if scene.closed_at:
        raise ValidationError(f"“{scene}” has been closed. Reopen it to roll.")
    if order:
        require_waiting(order)
    if rolls_seen is None or rolls_seen == rolls_so_far(scene, order):
        return
    # No Act is ever deleted, so those that the page had are the first.
    unseen = list(scene.acts.filter(order=order).select_related("character")[max(rolls_seen, 0) :])
    if character and not order:
        unseen = [a for a in unseen if a.character == character and bool(a.group) == together]
    if unseen:
        raise Stale(
            "This was rolled from another tab or by another Creator, so no dice were thrown. "
            "Look at that Act, and roll again only if you want a second one.",
            now=unseen[-1].line,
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
    act = Act(
        order=order,
        order_version=order_version,
        character=character,
        question=question,
        skill=skill,
        group=group,
        waiting_on=waiting_on,
        details=details,
        summary=summary,
        public_summary=public_summary,
    )
    return record_acts(actor=actor, scene=scene, acts=[(act, marks)])[0]


@transaction.atomic
def record_acts(
    *, actor: User, scene: Scene, acts: Sequence[tuple[Act, Iterable[Judged]]]
) -> list[Act]:
    """Any number, with the reads of one. Each is unsaved, and has what `record_act` takes."""
    require_creator(actor, scene.land)
    for act, _ in acts:
        if not scene.is_story or act.character.land_id != scene.land_id:
            raise PermissionDenied("An Act is for one of the Land’s Characters, in a scene.")
        if act.order and act.order.scene_id != scene.pk:
            raise PermissionDenied("That order belongs to another scene.")
        check_length(act.question, QUESTION_LIMIT)
    check_not_rolled(scene, None, None)
    typed = _typed_in([act.order for act, _ in acts if act.order])
    judged = ((act.order, act.order_version, not act.waiting_on) for act, _ in acts if act.order)
    versions = iter(note_all_judged(actor, judged))
    for act, _ in acts:
        act.order_version = None
        if act.order:
            act.order_version = version = next(versions)
            act.order_text = typed[act.order.pk, version]
        act.land, act.scene, act.game = scene.land, scene, scene.land.game
        act.player_id, act.rolled_by = act.character.player_id, actor
    stored = create_all(Act, [act for act, _ in acts])
    _store_marks(*acts)
    return stored


def _typed_in(orders: list[Order]) -> dict[tuple[int, int], str]:
    """Every version of these orders, which must all be waiting. The scene must be locked."""
    rows = _revisions([order.pk for order in orders]) if orders else []
    standing = {pk: (status, latest) for pk, status, latest, _, _ in rows}
    for order in orders:
        order.status, order.post.version = standing[order.pk]
        if order.status != Order.Status.WAITING:
            require_waiting(order)
    return {(pk, version): source for pk, _, _, version, source in rows}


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
    order_version: int | None = None,
) -> Act:
    """Add to an Act's history, keeping what it was. `version` is the one that the actor saw.

    The game checks the actor, since in some games a Player's toss or choice changes an Act.
    Such a step is no correction, and is left out of the history.

    A correction, which gives `version`, judges a waiting order afresh: at `order_version`, the
    one on the page, or else as it stands.
    """
    check_length(reason, REASON_LIMIT)
    lock(act.scene)
    stored = Act.objects.get(pk=act.pk)
    check_not_changed(stored, act.version if version is None else version)
    is_correction = not is_step and (version, order_version) != (None, None)
    if is_correction and (edited := edit_to_judge(stored, order_version)):
        _judge_edit(actor, act, edited, ticked=not waiting_on)
        what = "; ".join(filter(None, [what, "Judged on the order as edited"]))
    if not is_step:
        add_to_history(actor, stored, what, reason)
    act.details, act.summary, act.public_summary = details, summary, public_summary
    act.version, act.waiting_on = stored.version + 1, waiting_on
    settles = stored.waiting_on and not waiting_on
    act.settled_at = clock.now() if settles else stored.settled_at
    changed = ["details", "summary", "public_summary", "version", "waiting_on", "settled_at"]
    if settles and Order.objects.filter(pk=act.order_id or 0, result__isnull=False).exists():
        act.is_settled_late = True
        changed.append("is_settled_late")
    act.save(update_fields=changed)
    if settles and act.order_id:
        _tick_if_settled(act)
    if marks is not None:
        act.marks.all().delete()
        _store_marks((act, marks))
    return act


@transaction.atomic
def reveal_act(*, actor: User, act: Act, revealed: bool = True, version: int | None = None) -> None:
    require_creator(actor, act.land)
    lock(act.scene)
    act.refresh_from_db()
    if revealed:
        check_not_changed(act, version)
    if act.is_revealed != revealed:
        add_to_history(actor, act, "Revealed to the Players" if revealed else "Hidden again")
        act.is_revealed = revealed
        act.save(update_fields=["is_revealed"])


def check_not_changed(stored: Act, version: int | None) -> None:
    message = "This Act was changed while you looked at it. Check it, then try again."
    check_version(version, stored.version, message, now=stored.summary)


def edit_to_judge(act: Act, order_version: int | None = None) -> int | None:
    """The version of a waiting order, up to the one given, that is later than the Act's."""
    if act.order_id is None or act.order_version is None:
        return None
    waiting = Order.objects.filter(pk=act.order_id, status=Order.Status.WAITING)
    latest = waiting.values_list("post__version", flat=True).first() or 0
    version = min(order_version or latest, latest)
    return version if version > act.order_version else None


def _judge_edit(actor: User, act: Act, version: int, *, ticked: bool) -> None:
    order = Order.objects.select_related("post").get(pk=act.order_id or 0)
    act.order_version = note_judged(actor, order, version, ticked=ticked)
    act.order_text = order.post.source(version)
    act.save(update_fields=["order_version", "order_text"])


def _tick_if_settled(act: Act) -> None:
    if not Act.objects.filter(order=act.order_id).exclude(waiting_on="").exists():
        Handling.objects.filter(order=act.order_id, creator=act.rolled_by_id).update(is_ticked=True)


def add_to_history(actor: User, act: Act, what: str, reason: str = "") -> None:
    ActChange.objects.create(
        act=act,
        actor=actor,
        what=what,
        reason=reason,
        details_before=act.details,
        summary_before=act.summary,
    )


def _store_marks(*acts: tuple[Act, Iterable[Judged]]) -> None:
    Mark.objects.bulk_create(Mark(act=act, **one._asdict()) for act, marks in acts for one in marks)


@prepared
def _count_acts(scene: Scene, order: Order | None) -> QuerySet[Any, int]:
    acts = Act.objects.filter(scene=scene, order=order).values("scene")
    return acts.annotate(count=Count("pk")).values_list("count", flat=True)


@prepared
def _revisions(orders: list[int]) -> QuerySet[Order, tuple[int, str, int, int, str]]:
    return Order.objects.filter(pk__in=orders).values_list(
        "pk", "status", "post__version", "post__revisions__version", "post__revisions__source"
    )
