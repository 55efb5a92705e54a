from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.games.krendel.models import Sheet
from acts.games.krendel.models.action import NAME_LIMIT
from acts.games.krendel.models.sheet import MOST_LEVEL, MOST_POINTS
from acts.games.krendel.writes.sheets import NUMBERS
from acts.games.rows import NamedRowsForm, Row
from acts.rules.krendel.fighter import AVERAGE_HEALTH, MOST_KARMA
from characters.sheets.terms import Term, read_terms, write_terms
from kh_site.web.forms import LineField, TextField, WholeNumberField

MOST_SKILLS = 100


def points(label: str, least: int = 0, most: int = MOST_POINTS, **more: Any) -> WholeNumberField:
    return WholeNumberField(label=label, least=least, most=most, **more)


class SheetForm(NamedRowsForm):
    health = points("Health")
    full_health = points("Full Health", least=1)
    power = points("Power")
    full_power = points("Full power")
    karma = points("Karma", most=MOST_KARMA)
    skills = TextField(
        limit=10_000, rows=6, required=False, help_text="Each with its level: Melee 3, Lore 1"
    )
    other_skills = points(
        "Level of any other skill", most=MOST_LEVEL, help_text="Untrained is 0. Handy for an NPC."
    )
    reason = LineField(
        label="Reason (optional)", limit=200, required=False, help_text="It goes in the history."
    )

    most_rows = MOST_SKILLS
    rows_are = "skills"
    unversioned = ("skills", "reason")

    def __init__(self, data: QueryDict | None, sheet: Sheet) -> None:
        initial = {name: getattr(sheet, name) for name in NUMBERS}
        initial["skills"] = "\n".join(write_terms([Term(*one)]) for one in sheet.ranked_skills)
        super().__init__(data, rows=_as_rows(sheet.skills), initial=initial)

    def row_in_words(self, row: Row) -> str:
        return write_terms([Term(row["name"], row["level"])])

    def rows_as_typed(self, rows: Sequence[Row]) -> dict[str, str]:
        return {"skills": "\n".join(map(self.row_in_words, rows))}

    def clean_skills(self) -> dict[str, int]:
        skills: dict[str, int] = {}
        terms, faults = read_terms(self.cleaned_data["skills"])
        if faults:
            raise ValidationError(faults[:10])
        for term in terms:
            name, level = _skill_of(term)
            if name.casefold() in map(str.casefold, skills):
                raise ValidationError(f"{name} is here twice.")
            if len(skills) == MOST_SKILLS:
                raise ValidationError(f"A sheet holds {MOST_SKILLS} skills at most.")
            skills[name] = level
        return {row["name"]: row["level"] for row in self.merge_rows(_as_rows(skills))}

    @property
    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        for pool in ("health", "power"):
            # One that was left alone comes down with its full value.
            if pool not in self.changed_data:
                values[pool] = min(values[pool], values[f"full_{pool}"])
        return values


def _as_rows(skills: dict[str, int]) -> list[Row]:
    return [{"name": name, "level": level} for name, level in skills.items()]


def _skill_of(term: Term) -> tuple[str, int]:
    name = str(term._replace(number=None))
    if term.number is None or not 0 <= term.number <= MOST_LEVEL or len(name) > NAME_LIMIT:
        raise ValidationError(
            f"“{term}”: give a name of up to {NAME_LIMIT} characters, "
            f"then a level from 0 to {MOST_LEVEL}."
        )
    return name, term.number


class FoeForm(forms.Form):
    name = LineField(limit=NAME_LIMIT, help_text="The Players see this name.")
    level = points("Skill level", most=MOST_LEVEL, initial=2)
    health = points("Health", least=1, initial=AVERAGE_HEALTH)
    base_damage = points("Weapon", initial=0)

    prefix = "foe"
