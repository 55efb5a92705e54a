"""Writes that begin and end a fight, and change who is in it and what they do."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.desk.models import DOWN, Act, Change
from acts.desk.writes import stage_change
from acts.fights.combat import combat_of
from acts.fights.models import MOST_FIGHTERS, Attack, Fight, Fighter, Side
from acts.scenes.models import Scene
from acts.scenes.writes import lock, move_out
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.versions import Stale, check_version

CHOICES = ["side", "stance", "target", "attack", "defence", "details"]
ENDED = "This fight has ended, so nothing was changed."


@transaction.atomic
def begin_fight(*, actor: User, scene: Scene, characters: Iterable[Character]) -> Fight:
    """Players' Characters begin on one side, and NPCs on another."""
    open_to_fights(actor, scene)
    if scene.fights.filter(ended_at=None).exists():
        raise Stale("A fight has been begun here from another tab, or by another Creator.")
    fight = scene.fights.create()
    join_fight(actor=actor, fight=fight, characters=characters)
    if not fight.fighters.exists():
        raise ValidationError("Tick or type somebody to fight.")
    return fight


@transaction.atomic
def join_fight(
    *, actor: User, fight: Fight, characters: Iterable[Character], side: Side | None = None
) -> None:
    """One who is in it already stays as they are."""
    _open(actor, fight)
    cast = set(fight.scene.cast())
    fighters = list(fight.fighters.select_related("character"))
    present = {one.character for one in fighters if is_present(one, cast)}
    joining = [one for one in dict.fromkeys(characters) if one not in present]
    for one in joining:
        if one.land_id != fight.scene.land_id:
            raise PermissionDenied("That Character belongs to another Land.")
        if one.retired_at:
            raise ValidationError(f"{one} has retired.")
        if not (one.is_npc or one in cast):
            raise ValidationError(f"{one} is not in this scene. Move them in first.")
    if len(present) + len(joining) > MOST_FIGHTERS:
        raise ValidationError(f"A fight holds {MOST_FIGHTERS} at most. Let some leave it first.")
    fight.fighters.filter(character__in=joining).delete()
    Fighter.objects.bulk_create(
        Fighter(
            fight=fight,
            character=one,
            is_of_cast=one in cast,
            side=side or (Side.FOES if one.is_npc else Side.PARTY),
        )
        for one in joining
    )


@transaction.atomic
def leave_fight(
    *, actor: User, fight: Fight, character: Character, leaves_scene: bool = False
) -> None:
    """Only a throwaway leaves the scene with it, since Players would see anyone else go."""
    _open(actor, fight)
    fight.fighters.filter(character=character).delete()
    if leaves_scene and character.is_throwaway:
        move_out(actor=actor, scene=fight.scene, character=character)


@transaction.atomic
def save_choices(*, actor: User, fight: Fight, fighters: Sequence[Fighter]) -> None:
    """Store these fighters' choices, and the fight's `details`, as they have been set."""
    stored_details = _open(actor, fight)
    if any(one.fight_id != fight.pk for one in fighters):
        raise PermissionDenied("That fighter is in another fight.")
    # An upsert, since `bulk_update` is slow to build its CASE for every field and row.
    present = set(_fighter_ids(fight))
    Fighter.objects.bulk_create(
        [one for one in fighters if one.pk in present],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=CHOICES,
    )
    if fight.details != stored_details:
        fight.save(update_fields=["details"])


def set_down(*, actor: User, scene: Scene, character: Character, is_down: bool = True) -> None:
    """It goes out with the actor's next result, like any condition."""
    kind = Change.Kind.NOTE if is_down else Change.Kind.LIFT
    stage_change(actor=actor, scene=scene, character=character, kind=kind, name=DOWN)


@transaction.atomic
def next_round(*, actor: User, fight: Fight, after: int) -> None:
    """For a game whose Acts are rolled one by one. `after` is the round on the actor's page."""
    _open(actor, fight)
    combat = combat_of(fight.scene.land)
    if combat.own_round(fight.scene) is not None:
        combat.begin_own_round(actor, fight.scene, after)
    else:
        check_version(after, fight.round, f"It is round {fight.round} already.")
        close_round(fight, [])


@transaction.atomic
def end_fight(*, actor: User, fight: Fight, clears_scene: bool = False) -> None:
    """Its Acts stay to be told. With `clears_scene`, its throwaways leave the scene."""
    _open(actor, fight)
    scene, combat = fight.scene, combat_of(fight.scene.land)
    fight.ended_at = clock.now()
    fight.save(update_fields=["ended_at"])
    if running := combat.own_round(scene):
        combat.end_own_rounds(actor, scene, running)
    if clears_scene:
        throwaways = scene.cast().filter(is_throwaway=True)
        for one in throwaways.filter(pk__in=fight.fighters.values("character")):
            move_out(actor=actor, scene=scene, character=one)


def open_round(actor: User, fight: Fight, number: int | None) -> None:
    """Before a game throws any die: lock, and refuse a round that has been rolled."""
    _open(actor, fight)
    check_round(fight, number)


def check_round(fight: Fight, number: int | None) -> None:
    check_version(
        number,
        fight.round,
        f"Round {number} was rolled from another tab or by another Creator, so no dice were "
        f"thrown. Look at it, and roll again only if you want round {fight.round}.",
    )


def close_round(fight: Fight, attacks: Iterable[tuple[Act, Character]]) -> None:
    """Once a game has recorded the round's Acts, in the same transaction."""
    Attack.objects.bulk_create(
        Attack(fight=fight, round=fight.round, act=act, target=target) for act, target in attacks
    )
    fight.round += 1
    fight.save(update_fields=["round"])


def is_present(fighter: Fighter, cast: Iterable[Character]) -> bool:
    """One who retires or is moved out keeps their row, and has it back if they return."""
    character = fighter.character
    needs_no_place = character.is_npc and not (fighter.is_of_cast or character.retired_at)
    return needs_no_place or character in cast


def open_to_fights(actor: User, scene: Scene) -> None:
    require_creator(actor, scene.land)
    if not scene.is_story:
        raise PermissionDenied("A fight belongs to a scene.")
    lock(scene)
    if scene.closed_at:
        raise ValidationError(f"“{scene}” has been closed. Reopen it to fight.")


def _open(actor: User, fight: Fight) -> object:
    """Lock the fight and read how it stands. Returns its `details` as they are stored."""
    open_to_fights(actor, fight.scene)
    [(fight.round, fight.ended_at, details)] = _standing(fight)
    if fight.ended_at:
        raise Stale(ENDED)
    return details


@prepared
def _standing(fight: Fight) -> QuerySet[Fight, tuple[int, datetime | None, object]]:
    return Fight.objects.filter(pk=fight.pk).values_list("round", "ended_at", "details")


@prepared
def _fighter_ids(fight: Fight) -> QuerySet[Fighter, int]:
    return Fighter.objects.filter(fight=fight).values_list("pk", flat=True)
