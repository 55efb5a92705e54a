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
    record_changes,
)
from characters.species.models import Species
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import create_all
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
        voice=_freshest(_voices_used(land)),
    )
    record_change(actor=actor, character=character, summary="Sheet begun")
    return character


@transaction.atomic
def create_npcs(*, actor: User, land: Land, npcs: list[Character]) -> list[Character]:
    """Many at once. Each is not yet saved, and has its name and species."""
    require_creator(actor, land)
    taken, voices = _names_taken(land), _voices_used(land)
    for species in {npc.species for npc in npcs}:
        _available(land, species)
    for npc in npcs:
        npc.land, npc.name, npc.voice = land, _free_name(land, npc.name, taken), _freshest(voices)
        taken[fold(npc.name)] = npc.name
        voices[npc.voice] += npc.is_known
    create_all(Character, npcs)
    record_changes(actor, [(npc, "Sheet begun") for npc in npcs])
    return npcs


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
    return _free_name(land, typed, _names_taken(land, bearer))


def _names_taken(land: Land, but: Character | None = None) -> dict[str, str]:
    """By their folded form. The Land is locked, so that no other is added meanwhile."""
    lock_land(land)
    others = land.characters.on_roster().exclude(pk=but.pk if but else 0)
    return {fold(name): name for name in others.values_list("name", flat=True)}


def _free_name(land: Land, typed: str, taken: dict[str, str]) -> str:
    """Only Creators name Characters, so a refusal tells no Player of an unknown NPC."""
    name = a_name(typed, names.NAME_LIMIT)
    if fault := names.fault_in(name):
        raise ValidationError({"name": fault})
    if len(taken) >= ROSTER_LIMIT:
        raise ValidationError({"name": f"A Land holds {ROSTER_LIMIT:,} Characters at most."})
    if twin := taken.get(fold(name)):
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


def _voices_used(land: Land) -> Counter[int]:
    # Unknown NPCs are not counted, or a skipped colour would give one away.
    return Counter(land.characters.active().filter(is_known=True).values_list("voice", flat=True))


def _freshest(used: Counter[int]) -> int:
    return min(range(VOICES), key=lambda voice: used[voice])
