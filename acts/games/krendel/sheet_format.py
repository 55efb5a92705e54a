"""A Krendel sheet in a table: its pools, its skills and its equipment."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from acts.games.krendel.forms.options import SkillsField
from acts.games.krendel.forms.sheets import MOST_SKILLS
from acts.games.krendel.models import Item, Sheet
from acts.games.krendel.models.sheet import MOST_LEVEL, MOST_POINTS
from acts.games.krendel.writes.sheets import MOST_ITEMS, save_item, set_sheet
from acts.games.sheet_format import SKILLS, Column, Rewrite, Scores, SheetFormat
from acts.rules.krendel.fighter import MOST_KARMA
from characters.sheets.models import Character
from characters.sheets.terms import Term
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.web.forms import refused_under

EQUIPMENT = "equipment"
FOR_COUNTERS = "for counters"
#: Each is the field of `Sheet` that has its name.
NUMBERS = {
    "health": Column(0, MOST_POINTS, "hp,hit points,current health"),
    "full health": Column(1, MOST_POINTS, "max health,max hp,maximum health"),
    "power": Column(0, MOST_POINTS, "current power"),
    "full power": Column(0, MOST_POINTS, "max power,maximum power"),
    "karma": Column(0, MOST_KARMA),
    "other skills": Column(0, MOST_LEVEL, "level,any other skill"),
}


class KrendelSheets(SheetFormat):
    sample = (
        {
            SKILLS: "Melee 3, Acrobatics 2",
            EQUIPMENT: "Rapier 2 (Melee), Buckler 0 (for counters)",
            "health": 10,
            "karma": 1,
        },
        {SKILLS: "Melee 2", EQUIPMENT: "Halberd 3", "health": 8, "other skills": 1},
    )

    def __init__(self, land: Land) -> None:
        super().__init__(land)
        self.numbers = NUMBERS
        self.lists = {
            SKILLS: Column(0, MOST_LEVEL, room=MOST_SKILLS),
            EQUIPMENT: Column(0, MOST_POINTS, "weapons,weapon", MOST_ITEMS, needs_number=False),
        }

    def read(self, characters: Sequence[Character]) -> dict[int, Scores]:
        found = super().read(characters)
        for sheet in Sheet.objects.filter(character__in=characters):
            found[sheet.pk].numbers = {name: getattr(sheet, _field(name)) for name in NUMBERS}
            for name, level in sheet.ranked_skills:
                found[sheet.pk].add(SKILLS, Term(name, level))
        for item in Item.objects.filter(character__in=characters).order_by("pk"):
            uses = ", ".join([*item.skills, *[FOR_COUNTERS] * item.is_for_counters])
            found[item.character_id].add(EQUIPMENT, Term(item.name, item.base_damage, uses))
        return found

    def complete(self, held: Scores, wanted: Scores, given: set[str]) -> None:
        numbers = wanted.numbers
        for pool in ("health", "power"):
            full = f"full {pool}"
            if pool in given and full not in given:
                # Alone, it is a wound or else the whole pool.
                least = numbers[pool] or getattr(Sheet(), _field(full))
                numbers[full] = max(numbers[pool], held.numbers.get(full, least))
            elif full in given and pool not in given:
                is_whole = held.numbers.get(pool) == held.numbers.get(full)
                numbers[pool] = numbers[full] if is_whole else min(numbers[pool], numbers[full])
            if numbers.get(pool, 0) > numbers.get(full, 0):
                raise ValidationError({pool: f"That is more than the full {numbers[full]}."})
        for key, item in wanted.lists[EQUIPMENT].items():
            if item != held.lists[EQUIPMENT].get(key):
                with refused_under(EQUIPMENT):
                    skills, is_for_counters = _uses(item)
                uses = ", ".join([*skills, *[FOR_COUNTERS] * is_for_counters])
                wanted.add(EQUIPMENT, Term(item.name, item.number or 0, uses))

    def write(self, actor: User, rewrites: Sequence[Rewrite]) -> None:
        for rewrite in rewrites:
            character, _, wanted = rewrite
            if rewrite.changes_skills_or_numbers:
                set_sheet(
                    actor=actor,
                    character=character,
                    skills={one.name: one.number or 0 for one in wanted.lists[SKILLS].values()},
                    reason="",
                    **{_field(name): value for name, value in wanted.numbers.items()},
                )
            if equipment := rewrite.changed(EQUIPMENT):
                self._equip(actor, character, equipment)

    def copy(self, actor: User, source: Character, copy: Character) -> None:
        if sheet := Sheet.objects.filter(character=source).first():
            kept = [*map(_field, NUMBERS), "skills", "choices"]
            Sheet.objects.create(character=copy, **{name: getattr(sheet, name) for name in kept})
        kept = ["name", "base_damage", "is_for_counters", "options", "skills"]
        items = source.krendel_items.order_by("pk").values(*kept)
        Item.objects.bulk_create(Item(character=copy, **item) for item in items)

    def _equip(self, actor: User, character: Character, terms: Sequence[Term]) -> None:
        held = {item.name.casefold(): item for item in character.krendel_items.order_by("pk")}
        for term in terms:
            item = held.get(term.key) or Item(character=character)
            skills, is_for_counters = _uses(term)
            save_item(
                actor=actor,
                item=item,
                name=term.name,
                base_damage=term.number or 0,
                is_for_counters=is_for_counters,
                options=item.options,
                skills=skills,
            )


def _field(column: str) -> str:
    return column.replace(" ", "_")


def _uses(item: Term) -> tuple[list[str], bool]:
    """The skills in its brackets, and whether they say that it is for counters."""
    words = SkillsField().clean(item.note)
    skills = [one for one in words if one.casefold() not in (FOR_COUNTERS, "counters")]
    return skills, skills != words
