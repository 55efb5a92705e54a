"""What rolling and correcting share: from an attempt to the record."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet

from acts.desk.models import Act
from acts.desk.writes import Judged, change_act
from acts.difficulty.uses import record_uses
from acts.games.kingdoms.attempt import LABEL_LIMIT, Attempt
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.past_marks import awards_of, earlier_award
from acts.scenes.models import Order, Passage
from kh_site.accounts.models import User
from kh_site.dice import Dice
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.forms import check_length

GAME = "kingdoms"


def require_kingdoms_creator(actor: User, land: Land) -> Viewer:
    if land.game != GAME:
        raise PermissionDenied("That Land plays another game.")
    return require_creator(actor, land)


def break_down(
    attempt: Attempt,
    land: Land,
    correcting: Act | None = None,
    dice: Mapping[int, Dice] | None = None,
) -> RollBreakdown:
    """`dice` are the species’, by Trait, for a caller that has them."""
    check_length(attempt.creation, LABEL_LIMIT)
    breakdown = attempt.break_down(dice or attempt.character.species.dice_by_trait(land))
    try:
        breakdown.modifiers  # noqa: B018
    except ValueError as error:
        raise ValidationError(str(error)) from error
    if attempt.creativity <= 0:
        return breakdown
    earlier = earlier_award(awards_of(attempt.character, correcting), attempt.creation)
    return replace(breakdown, is_repeat=earlier is not None)


def acts_of(order: Order | None) -> list[Act]:
    return _acts(order) if order else []


def share_writing(actor: User, acts: list[Act], writing: int, but: Act | None = None) -> None:
    for act in acts:
        old = RollBreakdown.read(act.details)
        if act != but and old.writing != writing:
            new = replace(old, writing=writing)
            reason = "An order has one Writing mark, shared by its Acts."
            change(actor, act, new, new.changes_from(old)[0], acts, reason=reason)


def change(
    actor: User, act: Act, new: RollBreakdown, what: str, siblings: list[Act], **options: Any
) -> Act:
    record = record_of(new, marks_writing=siblings[:1] == [act])
    return change_act(actor=actor, act=act, what=what, **record, **options)


def record_of(rolled: RollBreakdown, *, marks_writing: bool) -> dict[str, Any]:
    """Only an order's first Act carries its Writing mark, so a series weighs no more than one."""
    marks = [
        Judged("Strategy", rolled.modifiers.strategy),
        *([Judged("Writing", rolled.writing)] if marks_writing else []),
        Judged("Creativity", rolled.creativity, rolled.creation),
        Judged("Difficulty", sum(item.value for item in rolled.rulings)),
    ]
    summary = rolled.summary
    return {
        "details": rolled.details,
        "summary": summary,
        "public_summary": summary,
        "marks": marks,
    }


def note_uses(viewer: Viewer, act: Act, attempt: Attempt) -> None:
    assert viewer.user is not None
    record_uses(
        actor=viewer.user,
        land=act.land,
        picks=attempt.difficulties,
        act=act.public_id,
        url=act.get_absolute_url(),
        question=act.question,
        order=act.order,
        text="\n".join(_words(viewer, act.order_id)) if act.order_id else "",
        occasion=act.group,
    )


@prepared
def _acts(order: Order) -> QuerySet[Act]:
    return Act.objects.filter(order=order).defer("order_text")


@prepared
def _words(viewer: Viewer, post: int) -> QuerySet[Passage, str]:
    return Passage.objects.visible_to(viewer).filter(post=post).values_list("text", flat=True)
