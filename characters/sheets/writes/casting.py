"""Writes that create, rename, hand over and retire a Character."""

from collections import Counter

from django.core.exceptions import ValidationError
from django.db import transaction

from characters.sheets import names
from characters.sheets.models import VOICES, Character
from characters.sheets.writes.common import (
    a_name,
    open_as_creator,
    open_as_player_or_creator,
    record_change,
)
from characters.species.models import Species
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.lands.standing import settle_standing
from kh_site.prose.names import fold

ROSTER_LIMIT = 2_000


@transaction.atomic
def create_character(
    *,
    actor: User,
    land: Land,
    name: str,
    species: Species | None = None,
    player: User | None = None,
    is_known: bool = True,
    is_throwaway: bool = False,
) -> Character:
    require_creator(actor, land)
    if player:
        _require_member(land, player)
    # Nobody can address a throwaway, so any number of them may be "Guard".
    is_throwaway = is_throwaway and player is None
    character = Character.objects.create(
        land=land,
        name=a_name(name, names.NAME_LIMIT) if is_throwaway else _claim_name(land, name),
        species=_available(land, species) if species else Species.objects.built_in("Human"),
        player=player,
        is_known=player is not None or (is_known and not is_throwaway),
        is_throwaway=is_throwaway,
        voice=_freshest_voice(land),
    )
    record_change(actor=actor, character=character, summary="Sheet begun")
    return character


@transaction.atomic
def revise_character(
    *,
    actor: User,
    character: Character,
    name: str,
    species: Species | None = None,
    is_known: bool = True,
) -> None:
    """Set what is the Creators' to say. A throwaway joins the roster by it."""
    open_as_creator(actor, character)
    name = _claim_name(character.land, name, character)
    species = species or character.species
    is_known = is_known or not character.is_npc
    for changed, summary in [
        (name != character.name, f"Renamed from {character.name} to {name}"),
        (species.pk != character.species_id, f"Species set to {species}"),
        (is_known and not character.is_known, "Made known to the Players"),
        (character.is_known and not is_known, "Hidden from the Players"),
    ]:
        if changed:
            record_change(actor=actor, character=character, summary=summary)
    if species.pk != character.species_id:
        character.species = _available(character.land, species)
    character.name, character.is_known, character.is_throwaway = name, is_known, False
    character.save(update_fields=["name", "species", "is_known", "is_throwaway"])


@transaction.atomic
def hand_over_character(*, actor: User, character: Character, player: User | None) -> None:
    """With the Character go their secrets and private scenes. To nobody, they become an NPC."""
    open_as_creator(actor, character)
    if character.player == player:
        character.awaits_player = False
        character.save(update_fields=["awaits_player"])
        return
    if player:
        _require_member(character.land, player)
        _claim_name(character.land, character.name, character)
        character.is_known, character.is_throwaway = True, False
    last_player, character.player = character.player, player
    character.awaits_player = False
    character.save(update_fields=["player", "awaits_player", "is_known", "is_throwaway"])
    summary = "Handed to" if player else "Became an NPC"
    record_change(actor=actor, character=character, summary=summary, heir=player)
    settle_standing(
        "character_handed_over", actor=actor, character=character, last_player=last_player
    )


@transaction.atomic
def retire_character(*, actor: User, character: Character) -> None:
    """They send no more orders. Their posts, their name and their Player's sight all stay."""
    open_as_player_or_creator(actor, character)
    if character.retired_at is None:
        character.retired_at = clock.now()
        character.save(update_fields=["retired_at"])
        record_change(actor=actor, character=character, summary="Retired")


@transaction.atomic
def bring_back(*, actor: User, character: Character) -> None:
    open_as_creator(actor, character)
    if character.retired_at is not None:
        character.retired_at = None
        character.save(update_fields=["retired_at"])
        record_change(actor=actor, character=character, summary="Brought back into play")


def _claim_name(land: Land, typed: str, bearer: Character | None = None) -> str:
    """Only Creators name Characters, so a refusal tells no Player of an unknown NPC."""
    name = a_name(typed, names.NAME_LIMIT)
    if fault := names.fault_in(name):
        raise ValidationError({"name": fault})
    lock_land(land)
    others = land.characters.on_roster().exclude(pk=bearer.pk if bearer else 0)
    taken = list(others.values_list("name", flat=True))
    if len(taken) >= ROSTER_LIMIT:
        raise ValidationError({"name": f"A Land holds {ROSTER_LIMIT:,} Characters at most."})
    wanted = fold(name)
    if twin := next((other for other in taken if fold(other) == wanted), None):
        cause = f"{land} already has {twin}, and a secret for one could reach the other."
        raise ValidationError({"name": f"{cause} Add a surname or a byname."})
    return name


def _require_member(land: Land, player: User) -> None:
    if not land.memberships.filter(user=player).exists():
        raise ValidationError({"player": f"{player} is not a member of {land}. Invite them first."})


def _available(land: Land, species: Species) -> Species:
    if not Species.objects.available_in(land).filter(pk=species.pk).exists():
        raise ValidationError({"species": f"{land} has no such species."})
    return species


def _freshest_voice(land: Land) -> int:
    # Unknown NPCs are not counted, or a skipped colour would give one away.
    used = Counter(land.characters.active().filter(is_known=True).values_list("voice", flat=True))
    return min(range(VOICES), key=lambda voice: used[voice])
