"""Rolling Acts, and correcting them. The dice are thrown here and nowhere else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.desk.models import Act
from acts.desk.writes import Judged, change_act, check_not_rolled, record_act
from acts.difficulty.uses import record_uses
from acts.games.kingdoms.attempt import LABEL_LIMIT, Attempt, against
from acts.games.kingdoms.memory import awards_of, earlier_award
from acts.games.kingdoms.reckoning import Reckoning
from acts.scenes.models import Order, Passage, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character, Skill
from characters.sheets.writes import create_character, set_skill
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die
from kh_site.ids import new_public_id
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.web.forms import check_length

GAME = "kingdoms"


def roll_act(
    *, actor: User, scene: Scene, attempt: Attempt, question: str = "", die: DieSource = system_die
) -> Act:
    [act] = roll_together(actor=actor, scene=scene, attempts=[attempt], question=question, die=die)
    return act


def roll_contest(
    *,
    actor: User,
    scene: Scene,
    first: Attempt,
    second: Attempt,
    first_defences: Sequence[Skill] = (),
    second_defences: Sequence[Skill] = (),
    question: str = "",
    die: DieSource = system_die,
) -> list[Act]:
    """Each side gets its own Act, against the other's best relevant Rank."""
    attempts = [
        replace(first, opponents=against(second_defences)),
        replace(second, opponents=against(first_defences)),
    ]
    return roll_together(actor=actor, scene=scene, attempts=attempts, question=question, die=die)


@transaction.atomic
def roll_together(
    *,
    actor: User,
    scene: Scene,
    attempts: Sequence[Attempt],
    question: str = "",
    die: DieSource = system_die,
) -> list[Act]:
    """One Act for each of a party, or of a contest: all of them or none."""
    viewer = _require_creator(actor, scene.land)
    if len({attempt.character.pk for attempt in attempts}) != len(attempts) or not attempts:
        raise ValidationError("Choose who acts, and each of them once.")
    for attempt in attempts:
        if attempt.order and attempt.order.post.character_id != attempt.character.pk:
            raise PermissionDenied("An order’s Acts are its own Character’s.")
        check_not_rolled(scene, attempt.order, attempt.rolls_seen)
    reckonings = [_reckon(attempt, scene.land) for attempt in attempts]
    group = new_public_id() if len(attempts) > 1 else ""
    acts = []
    for attempt, reckoning in zip(attempts, reckonings, strict=True):
        earlier = _acts_of(attempt.order)
        if earlier and attempt.writing is None:
            reckoning = replace(reckoning, writing=earlier[0].details["writing"])
        rolled = replace(reckoning, faces=reckoning.dice.roll(die))
        act = record_act(
            actor=actor,
            scene=scene,
            character=attempt.character,
            order=attempt.order,
            order_version=attempt.order_version,
            question=question,
            skill=rolled.skill,
            group=group,
            **_record_of(rolled, marks_writing=bool(attempt.order) and not earlier),
        )
        _share_writing(actor, earlier, rolled.writing)
        if attempt.difficulties:
            _record_uses(viewer, act, attempt)
        acts.append(act)
    return acts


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
    """Judge an Act afresh. Its dice stand unless it is re-rolled, and its history keeps both."""
    viewer = _require_creator(actor, act.land)
    if reroll and not reason:
        raise ValidationError({"reason": "Say why you re-roll. The record keeps it."})
    lock(act.scene)
    old = Reckoning.read(act.details)
    new = _rejudge(act, old, attempt, keep_skill)
    changes = new.changes_from(old)
    if reroll:
        new = replace(new, faces=new.dice.roll(die), takes_natural=None)
        changes.insert(0, "Re-rolled")
    elif new.dice != old.dice:
        raise ValidationError(f"That takes {new.dice}, and {old.dice} was rolled. Re-roll it.")
    elif not changes:
        raise ValidationError("Nothing was changed.")
    siblings = _acts_of(act.order)
    _change(actor, act, new, "; ".join(changes), siblings, reason=reason, version=version)
    Act.objects.filter(pk=act.pk).update(skill=new.skill)
    _share_writing(actor, siblings, new.writing, but=act)
    if new.rulings != old.rulings:
        _record_uses(viewer, act, attempt)
    return act


@transaction.atomic
def read_natural(*, actor: User, act: Act, taken: bool, version: int | None = None) -> Act:
    """Record whether the Creator reads a natural as such, or lets the total stand."""
    _require_creator(actor, act.land)
    old = Reckoning.read(act.details)
    natural = old.roll.natural
    if natural is None or not old.natural_matters:
        raise ValidationError("This roll has no natural that would change it.")
    if old.takes_natural == taken:
        return act
    what = f"read as {natural.band}" if taken else "set aside: the total stands"
    new = replace(old, takes_natural=taken)
    what = f"Natural {natural.value} {what}"
    return _change(actor, act, new, what, _acts_of(act.order), version=version)


@transaction.atomic
def make_throwaway(
    *, actor: User, land: Land, name: str, species: Species, rank: int, skill: str, trait: Trait
) -> Character:
    """An NPC for one fight, kept off the roster. Rank 0 leaves it untrained."""
    npc = create_character(actor=actor, land=land, name=name, species=species, is_throwaway=True)
    if rank:
        set_skill(actor=actor, character=npc, name=skill, rank=rank, trait=trait)
    return npc


def _require_creator(actor: User, land: Land) -> Viewer:
    if land.game != GAME:
        raise PermissionDenied("That Land plays another game.")
    return require_creator(actor, land)


def _reckon(attempt: Attempt, land: Land, correcting: Act | None = None) -> Reckoning:
    check_length(attempt.creation, LABEL_LIMIT)
    reckoning = attempt.reckon(attempt.character.species.dice_by_trait(land))
    try:
        reckoning.modifiers  # noqa: B018
    except ValueError as error:
        raise ValidationError(str(error)) from error
    if attempt.creativity <= 0:
        return reckoning
    earlier = earlier_award(awards_of(attempt.character, correcting), attempt.creation)
    return replace(reckoning, is_repeat=earlier is not None)


def _rejudge(act: Act, old: Reckoning, attempt: Attempt, keep_skill: bool) -> Reckoning:
    writing = old.writing if attempt.writing is None else attempt.writing
    attempt = replace(attempt, character=act.character, order=act.order, writing=writing)
    if keep_skill:
        # Any Trait with dice will do: the dice that it picks are replaced by those rolled.
        attempt = replace(attempt, skills=(), trait=Trait.objects.get(land=None, name="Body"))
    new = replace(_reckon(attempt, act.land, act), faces=old.faces, takes_natural=old.takes_natural)
    kept = ("dice", "species", "trait", "relevant", "comes_naturally") if keep_skill else ()
    return replace(new, **{name: getattr(old, name) for name in kept})


def _acts_of(order: Order | None) -> list[Act]:
    return _acts(order) if order else []


def _share_writing(actor: User, acts: list[Act], writing: int, but: Act | None = None) -> None:
    for act in acts:
        old = Reckoning.read(act.details)
        if act != but and old.writing != writing:
            new = replace(old, writing=writing)
            reason = "An order has one Writing mark, shared by its Acts."
            _change(actor, act, new, new.changes_from(old)[0], acts, reason=reason)


def _change(
    actor: User, act: Act, new: Reckoning, what: str, siblings: list[Act], **options: Any
) -> Act:
    record = _record_of(new, marks_writing=siblings[:1] == [act])
    return change_act(actor=actor, act=act, what=what, **record, **options)


def _record_of(rolled: Reckoning, *, marks_writing: bool) -> dict[str, Any]:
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


def _record_uses(viewer: Viewer, act: Act, attempt: Attempt) -> None:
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
    )


@prepared
def _acts(order: Order) -> QuerySet[Act]:
    return Act.objects.filter(order=order).defer("order_text")


@prepared
def _words(viewer: Viewer, post: int) -> QuerySet[Passage, str]:
    return Passage.objects.visible_to(viewer).filter(post=post).values_list("text", flat=True)
