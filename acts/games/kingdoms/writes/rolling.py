"""Rolling Acts: alone, in a contest or as a party."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.desk.models import Act
from acts.desk.writes import check_not_rolled, record_act
from acts.games.kingdoms.attempt import Attempt, against
from acts.games.kingdoms.writes.recording import (
    acts_of,
    break_down,
    note_uses,
    record_of,
    require_kingdoms_creator,
    share_writing,
)
from acts.scenes.models import Scene
from characters.sheets.models import Character, Skill
from characters.sheets.writes import create_character, set_skill
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die
from kh_site.ids import new_public_id
from kh_site.lands.models import Land
from kh_site.numbers import signed
from kh_site.web.versions import check_version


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
        replace(
            first, opponents=against(second_defences), is_contest=True, foe=second.character.name
        ),
        replace(
            second, opponents=against(first_defences), is_contest=True, foe=first.character.name
        ),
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
    viewer = require_kingdoms_creator(actor, scene.land)
    if len({attempt.character.pk for attempt in attempts}) != len(attempts) or not attempts:
        raise ValidationError("Choose who acts, and each of them once.")
    for attempt in attempts:
        if attempt.order and attempt.order.post.character_id != attempt.character.pk:
            raise PermissionDenied("An order’s Acts are its own Character’s.")
        check_not_rolled(
            scene, attempt.order, attempt.rolls_seen, attempt.character, together=len(attempts) > 1
        )
    earlier_acts = [acts_of(attempt.order) for attempt in attempts]
    attempts = [with_writing(*pair) for pair in zip(attempts, earlier_acts, strict=True)]
    breakdowns = [break_down(attempt, scene.land) for attempt in attempts]
    group = new_public_id() if len(attempts) > 1 else ""
    acts = []
    for attempt, breakdown, earlier in zip(attempts, breakdowns, earlier_acts, strict=True):
        rolled = replace(breakdown, faces=breakdown.dice.roll(die))
        act = record_act(
            actor=actor,
            scene=scene,
            character=attempt.character,
            order=attempt.order,
            order_version=attempt.order_version,
            question=question,
            skill=rolled.skill,
            group=group,
            **record_of(rolled, marks_writing=bool(attempt.order) and not earlier),
        )
        share_writing(actor, earlier, rolled.writing)
        if attempt.difficulties:
            note_uses(viewer, act, attempt)
        acts.append(act)
    return acts


def with_writing(attempt: Attempt, earlier: list[Act]) -> Attempt:
    """A mark that was left alone follows the order's, and none replaces one that was not seen."""
    if not earlier:
        return attempt
    stored = earlier[0].details["writing"]
    if attempt.writing in (None, attempt.writing_seen, stored):
        return replace(attempt, writing=stored)
    check_version(
        attempt.writing_seen,
        stored,
        f"{attempt.character}’s Writing mark has been changed to {signed(stored)}, "
        "so no dice were thrown. Roll again to replace it with yours.",
    )
    return attempt


@transaction.atomic
def make_throwaway(
    *,
    actor: User,
    land: Land,
    name: str,
    species: Species,
    rank: int,
    skill: str,
    trait: Trait | None,
) -> Character:
    """An NPC for one fight, kept off the roster. Rank 0 leaves it untrained."""
    npc = create_character(actor=actor, land=land, name=name, species=species, is_throwaway=True)
    if rank:
        set_skill(actor=actor, character=npc, name=skill, rank=rank, trait=trait)
    return npc
