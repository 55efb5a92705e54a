"""What a Creator may change in an Act after its roll."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.desk.models import Act
from acts.desk.writes.acts import edit_to_judge
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.writes.recording import (
    acts_of,
    break_down,
    change,
    note_uses,
    require_kingdoms_creator,
    share_writing,
)
from acts.scenes.writes import lock
from characters.species.models import Trait
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die


@transaction.atomic
def correct_act(
    *,
    actor: User,
    act: Act,
    attempt: Attempt,
    reason: str = "",
    keep_skill: bool = True,
    reroll: bool = False,
    version: int | None = None,
    die: DieSource = system_die,
) -> Act:
    """Judge an Act afresh. Its dice stand unless it is re-rolled, and its history keeps both.

    If its order has been edited, the Act takes the version that `attempt` names, or the latest.
    """
    viewer = require_kingdoms_creator(actor, act.land)
    if reroll and not reason:
        raise ValidationError({"reason": "Say why you re-roll. The record keeps it."})
    lock(act.scene)
    old = RollBreakdown.read(act.details)
    new = _rejudge(act, old, attempt, keep_skill)
    changes = new.changes_from(old)
    if reroll:
        new = replace(new, faces=new.dice.roll(die), takes_natural=None)
        changes.insert(0, "Re-rolled")
    elif new.dice != old.dice:
        raise ValidationError(f"That takes {new.dice}, and {old.dice} was rolled. Re-roll it.")
    elif not changes and not edit_to_judge(act, attempt.order_version):
        raise ValidationError("Nothing was changed.")
    siblings = acts_of(act.order)
    change(
        actor,
        act,
        new,
        "; ".join(changes),
        siblings,
        reason=reason,
        version=act.version if version is None else version,
        order_version=attempt.order_version,
    )
    Act.objects.filter(pk=act.pk).update(skill=new.skill)
    share_writing(actor, siblings, new.writing, but=act)
    if new.rulings != old.rulings:
        note_uses(viewer, act, attempt)
    return act


@transaction.atomic
def read_natural(*, actor: User, act: Act, taken: bool, version: int | None = None) -> Act:
    """Record whether the Creator reads a natural as such, or lets the total stand."""
    require_kingdoms_creator(actor, act.land)
    old = RollBreakdown.read(act.details)
    natural = old.roll.natural
    if natural is None or not old.natural_matters:
        raise ValidationError("This roll has no natural that would change it.")
    if old.takes_natural == taken:
        return act
    what = f"read as {natural.band}" if taken else "set aside: the total stands"
    new = replace(old, takes_natural=taken)
    what = f"Natural {natural.value} {what}"
    return change(
        actor, act, new, what, acts_of(act.order), version=version, order_version=act.order_version
    )


def _rejudge(act: Act, old: RollBreakdown, attempt: Attempt, keep_skill: bool) -> RollBreakdown:
    writing = old.writing if attempt.writing is None else attempt.writing
    attempt = replace(attempt, character=act.character, order=act.order, writing=writing)
    attempt = replace(attempt, is_contest=old.is_contest, foe=old.foe)
    if keep_skill:
        # Any Trait with dice will do: the dice that it picks are replaced by those rolled.
        attempt = replace(attempt, skills=(), trait=Trait.objects.get(land=None, name="Body"))
    new = replace(
        break_down(attempt, act.land, act), faces=old.faces, takes_natural=old.takes_natural
    )
    kept = ("dice", "species", "trait", "relevant", "comes_naturally") if keep_skill else ()
    return replace(new, **{name: getattr(old, name) for name in kept})
