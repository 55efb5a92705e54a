"""Actions and equipment, each with its own ways to spend successes."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.games.krendel.forms.sheets import points
from acts.games.krendel.models import Action, Item
from acts.games.krendel.models.action import NAME_LIMIT
from acts.games.rows import Row, RowsForm
from acts.rules.krendel.turn import Takes
from kh_site.web.forms import LineField, check_length
from kh_site.web.versions import FIELD, check_version, shown_field, shown_in, version_of

MOST_OPTIONS = 12
MOST_COST = 15
TAKES = [
    (Takes.STANDARD.value, "A standard action"),
    (Takes.MOVE.value, "A move"),
    (Takes.TRIFLE.value, "Nothing: a trifle"),
]


class SkillsField(LineField):
    """Names of skills, with commas between."""

    def __init__(self, **options: Any) -> None:
        super().__init__(limit=400, required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        names = [name.strip() for name in super().clean(value).replace(";", ",").split(",")]
        skills = list({name.casefold(): name for name in names if name}.values())
        if len(skills) > MOST_OPTIONS:
            raise ValidationError(f"List {MOST_OPTIONS} skills at most.")
        for name in skills:
            check_length(name, NAME_LIMIT)
        return skills


class OptionsForm(RowsForm):
    name = LineField(limit=NAME_LIMIT)

    most_rows = MOST_OPTIONS
    rows_are = "options"

    def __init__(
        self, data: QueryDict | None, thing: Action | Item, *, is_gone: bool = False
    ) -> None:
        """If what was being edited `is_gone`, `thing` is a new one to take its place."""
        initial = {name: getattr(thing, name) for name in self.base_fields}
        self.version = version_of(initial, [self.row_in_words(row) for row in thing.options])
        self.version_shown = shown_in(data).get("whole")
        self.is_gone = is_gone
        if is_gone and data:
            data = data.copy()
            data.pop(FIELD, None)
        super().__init__(data, rows=thing.options, initial=initial)

    def shown(self) -> SafeString:
        return super().shown() + shown_field("whole", self.version)

    def check_removal(self) -> None:
        check_version(
            self.version_shown,
            self.version,
            "This was changed while you looked at it, so it is still here. Press again to go on:",
            now="\n".join(
                [self.initial["name"], *map(self.row_in_words, self.stored_rows.values())]
            ),
        )

    def clean(self) -> None:
        super().clean()
        if self.is_gone:
            check_version(
                self.version_shown,
                self.version,
                "This was removed while you were writing. Save again to bring it back.",
            )

    def row_in_words(self, row: Row) -> str:
        most = f", up to {row['most']}" if row.get("most") else ""
        return f"{row['name']} for {row['cost']}{most}"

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
    skills = SkillsField(
        label="Used with",
        help_text="Skills, with commas between. The desk then picks it for an attack with one.",
    )
    is_for_counters = forms.BooleanField(label="For counters, like a shield", required=False)


class ActionForm(OptionsForm):
    takes = forms.ChoiceField(label="It takes", choices=TAKES)
    power = points("Power to use it")
    harms = forms.BooleanField(label="Successes buy damage", required=False)
    informs = forms.BooleanField(label="Successes buy information", required=False)
    counter_skills = SkillsField(
        label="Countered with",
        help_text="Skills, with commas between. The very skill that was used always counters too.",
    )
