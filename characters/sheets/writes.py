from django.core.exceptions import ValidationError
from django.db import transaction

from characters.sheets.models import (
    MAX_RANK,
    VOICES,
    Character,
    Condition,
    Possession,
    SheetChange,
    Skill,
)
from characters.species.models import Species, Trait
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land


def record_change(
    *, actor: User, character: Character, summary: str, for_creators_only: bool = False
) -> None:
    SheetChange.objects.create(
        character=character, actor=actor, summary=summary, for_creators_only=for_creators_only
    )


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
    return Character.objects.create(
        land=land,
        name=name,
        species=species or Species.objects.built_in("Human"),
        player=player,
        is_known=player is not None or (is_known and not is_throwaway),
        is_throwaway=is_throwaway,
        voice=land.characters.filter(is_known=True).count() % VOICES,
    )


@transaction.atomic
def set_skill(*, actor: User, character: Character, name: str, rank: int, trait: Trait) -> Skill:
    require_creator(actor, character.land)
    if not 1 <= rank <= MAX_RANK:
        raise ValidationError({"rank": f"A Rank runs from 1 to {MAX_RANK}."})
    record_change(actor=actor, character=character, summary=f"{name} set to Rank {rank}")
    return Skill.objects.update_or_create(
        character=character, name=name, defaults={"rank": rank, "trait": trait}
    )[0]


@transaction.atomic
def note_condition(
    *, actor: User, character: Character, name: str, difficulty: int = 0
) -> Condition:
    require_creator(actor, character.land)
    record_change(actor=actor, character=character, summary=f"Condition noted: {name}")
    return Condition.objects.create(character=character, name=name, difficulty=difficulty)


@transaction.atomic
def lift_condition(*, actor: User, condition: Condition) -> None:
    character = condition.character
    require_creator(actor, character.land)
    record_change(actor=actor, character=character, summary=f"Condition lifted: {condition.name}")
    condition.lifted_at = clock.now()
    condition.save(update_fields=["lifted_at"])


@transaction.atomic
def give_possession(*, actor: User, character: Character, name: str) -> Possession:
    require_creator(actor, character.land)
    record_change(actor=actor, character=character, summary=f"Gained {name}")
    return Possession.objects.create(character=character, name=name)


@transaction.atomic
def take_possession(*, actor: User, possession: Possession) -> None:
    character = possession.character
    require_creator(actor, character.land)
    record_change(actor=actor, character=character, summary=f"Lost {possession.name}")
    possession.delete()
