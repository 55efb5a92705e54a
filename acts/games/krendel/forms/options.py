"""Actions and equipment, each with its own ways to spend successes."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.games.krendel.forms.sheets import points
from acts.games.krendel.models import Action, Item
from acts.games.krendel.models.action import NAME_LIMIT
from acts.games.rows import RowsForm
from acts.rules.krendel.turn import Takes
from kh_site.web.forms import LineField, check_length

MOST_OPTIONS = 12
MOST_COST = 15
TAKES = [
    (Takes.STANDARD.value, "A standard action"),
    (Takes.MOVE.value, "A move"),
    (Takes.TRIFLE.value, "Nothing: a trifle"),
]


class OptionsForm(RowsForm):
    name = LineField(limit=NAME_LIMIT)

    most_rows = MOST_OPTIONS
    rows_are = "options"

    def __init__(self, data: QueryDict | None, thing: Action | Item) -> None:
        initial = {name: getattr(thing, name) for name in self.base_fields}
        super().__init__(data, rows=thing.options, initial=initial)

    def row_fields(self) -> dict[str, forms.Field]:
        return {
            "name": LineField(label="Option", limit=NAME_LIMIT),
            "cost": points("Cost", least=1, most=MOST_COST),
            "most": points("At most", least=1, most=MOST_COST, required=False),
        }

    @property
    def values(self) -> dict[str, Any]:
        own = {name: self.cleaned_data[name] for name in self.base_fields}
        return own | {"options": self.cleaned_rows}


class ItemForm(OptionsForm):
    base_damage = points("Base damage", help_text="Dealt whenever an attack with it gets through.")
    is_for_counters = forms.BooleanField(
        label="Its options are for counters, as a shield’s are", required=False
    )


class ActionForm(OptionsForm):
    takes = forms.ChoiceField(label="It takes", choices=TAKES)
    power = points("Power to use it")
    harms = forms.BooleanField(label="Successes buy damage", required=False)
    informs = forms.BooleanField(label="Successes buy information", required=False)
    counter_skills = LineField(
        label="Countered with",
        limit=400,
        required=False,
        help_text="Skills, with commas between. The very skill that was used always counters too.",
    )

    def __init__(self, data: QueryDict | None, action: Action) -> None:
        super().__init__(data, action)
        self.initial["counter_skills"] = ", ".join(action.counter_skills)

    def clean_counter_skills(self) -> list[str]:
        names = [
            name.strip()
            for name in self.cleaned_data["counter_skills"].replace(";", ",").split(",")
        ]
        skills = list({name.casefold(): name for name in names if name}.values())
        if len(skills) > MOST_OPTIONS:
            raise ValidationError(f"List {MOST_OPTIONS} skills at most.")
        for name in skills:
            check_length(name, NAME_LIMIT)
        return skills
