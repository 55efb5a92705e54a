from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from acts.games.krendel.models import Item, OrderChoices, Sheet
from acts.games.krendel.models.action import NAME_LIMIT
from acts.games.sheet_access import lock_sheets, require_in_hand
from acts.rules.krendel.fighter import MOST_KARMA
from acts.rules.krendel.standing import Standing
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from characters.sheets.writes import create_character, record_change
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator

MOST_ITEMS = 100
NUMBERS = {
    "health": "Health",
    "full_health": "Full Health",
    "power": "Power",
    "full_power": "Full power",
    "karma": "Karma",
    "other_skills": "Level of other skills",
}


def locked_sheet(character: Character) -> Sheet:
    lock_sheets(character)
    return Sheet.objects.get_or_create(character=character)[0]


@transaction.atomic
def set_sheet(
    *,
    actor: User,
    character: Character,
    skills: Mapping[str, int] | None = None,
    reason: str = "",
    **numbers: int,
) -> Sheet:
    """Set or correct a sheet. What is not given is left, so a wound taken meanwhile stands."""
    require_creator(actor, character.land)
    sheet = locked_sheet(character)
    for pool in ("health", "power"):
        now, full = getattr(sheet, pool), getattr(sheet, f"full_{pool}")
        new_full = numbers.get(f"full_{pool}", full)
        if numbers.setdefault(pool, new_full if now == full else min(now, new_full)) > new_full:
            too_much = (
                f"That is more than the full {new_full}. Raise {NUMBERS[f'full_{pool}']} too."
            )
            raise ValidationError({pool: too_much})
    if numbers.get("karma", 0) > MOST_KARMA:
        raise ValidationError({"karma": f"{character} can hold {MOST_KARMA} karma at most."})
    changes = [(NUMBERS[name], getattr(sheet, name), value) for name, value in numbers.items()]
    for name, value in numbers.items():
        setattr(sheet, name, value)
    if skills is not None:
        levels: dict[str, Any] = {**dict.fromkeys(sheet.skills, "none"), **skills}
        changes += [(name, sheet.skills.get(name, "none"), new) for name, new in levels.items()]
        sheet.skills = dict(skills)
    sheet.save()
    if told := ", ".join(f"{name} {old} → {new}" for name, old, new in changes if old != new):
        summary = f"{told}: {reason}" if reason else told
        record_change(actor=actor, character=character, summary=summary)
    return sheet


@transaction.atomic
def award_karma(*, actor: User, character: Character) -> None:
    require_creator(actor, character.land)
    karma = locked_sheet(character).karma + 1
    set_sheet(actor=actor, character=character, karma=karma, reason="awarded")


@transaction.atomic
def save_item(
    *,
    actor: User,
    item: Item,
    name: str,
    base_damage: int = 0,
    is_for_counters: bool = False,
    options: Sequence[Mapping[str, Any]] = (),
    skills: Sequence[str] | None = None,
) -> Item:
    character = item.character
    require_creator(actor, character.land)
    if item.pk is None and character.krendel_items.count() >= MOST_ITEMS:
        raise ValidationError(f"A sheet holds {MOST_ITEMS} pieces of equipment at most.")
    summary = f"Equipment {'changed' if item.pk else 'gained'}: {name}, base damage {base_damage}"
    item.name, item.base_damage = name, base_damage
    item.is_for_counters, item.options = is_for_counters, list(options)
    item.skills = item.skills if skills is None else list(skills)
    item.save()
    record_change(actor=actor, character=character, summary=summary)
    return item


@transaction.atomic
def remove_item(*, actor: User, item: Item) -> None:
    require_creator(actor, item.character.land)
    record_change(actor=actor, character=item.character, summary=f"Equipment lost: {item}")
    item.delete()


@transaction.atomic
def make_foe(
    *, actor: User, scene: Scene, name: str, level: int, health: int, base_damage: int = 0
) -> Character:
    """A throwaway NPC for one scene, with one level for every skill. A second Guard is Guard 2."""
    require_creator(actor, scene.land)
    lock(scene)
    name = _unused_name(scene, name)
    foe = create_character(actor=actor, land=scene.land, name=name, is_throwaway=True)
    Sheet.objects.create(
        character=foe, health=health, full_health=health, other_skills=level, made_for=scene
    )
    if base_damage:
        Item.objects.create(character=foe, name="Weapon", base_damage=base_damage)
    return foe


def _unused_name(scene: Scene, name: str) -> str:
    # Players see a foe's name, so its number must not betray an NPC whom they have not met.
    met = Q(krendel_sheet__made_for=scene) | Q(is_known=True, is_throwaway=False, retired_at=None)
    taken = {
        one.casefold() for one in scene.land.characters.filter(met).values_list("name", flat=True)
    }
    unused, number = name, 1
    while unused.casefold() in taken:
        number += 1
        unused = f"{name[: NAME_LIMIT - len(str(number)) - 1]} {number}"
    return unused


@transaction.atomic
def set_standing_choices(*, actor: User, character: Character, standing: Standing) -> None:
    require_in_hand(actor, character)
    sheet = locked_sheet(character)
    if sheet.standing != standing:
        sheet.choices = standing.to_data()
        sheet.save(update_fields=["choices"])
        record_change(actor=actor, character=character, summary="Standing choices changed")


@transaction.atomic
def attach_standing_choices(*, actor: User, order: Order, standing: Standing) -> None:
    assert order.post.character
    require_in_hand(actor, order.post.character)
    if choices := standing.to_data():
        OrderChoices.objects.update_or_create(order=order, defaults={"choices": choices})
    else:
        OrderChoices.objects.filter(order=order).delete()
