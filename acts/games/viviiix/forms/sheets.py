from typing import Any

from django import forms
from django.http import QueryDict

from acts.games.rows import Row, RowsForm
from acts.games.viviiix.models import NAME_LIMIT, HouseRules, Unknown
from acts.rules.viviiix.stats import KNOWN_ABOVE, LEAST_STAT, MOST_SKILL, MOST_STAT, STATS
from kh_site.web.forms import LineField, WholeNumberField


def stat_field(label: str, **options: Any) -> WholeNumberField:
    return WholeNumberField(label=label, least=LEAST_STAT, most=MOST_STAT, **options)


def in_groups(form: forms.BaseForm) -> list[tuple[forms.BoundField, list[forms.BoundField]]]:
    """Each Known Stat's field, with those of the Unknown Stats under it."""
    return [(form[known], [form[stat] for stat in under]) for known, under in STATS.items()]


class SheetForm(RowsForm):
    most_rows = 60
    rows_are = "skills"

    def __init__(self, data: QueryDict | None, rules: HouseRules, secret: Unknown | None) -> None:
        self.names = rules.names
        initial = secret.sheet.known | secret.stats if secret else {}
        super().__init__(data, rows=secret.sheet.skills if secret else [], initial=initial)
        for stat, name in self.names.items():
            self.fields[stat] = stat_field(name)
        self.groups = in_groups(self)

    def row_fields(self) -> dict[str, forms.Field]:
        stats = [(s, f"{self.names[s]} ({self.names[known]})") for s, known in KNOWN_ABOVE.items()]
        return {
            "name": LineField(label="Skill", limit=NAME_LIMIT),
            "level": WholeNumberField(label="Level", least=0, most=MOST_SKILL),
            "stat": forms.ChoiceField(label="Hangs from", choices=[("", ""), *stats]),
        }

    def row_in_words(self, row: Row) -> str:
        return f"{row['name']} {row['level']}, from {self.names[row['stat']]}"

    @property
    def values(self) -> dict[str, Any]:
        return {
            "known": {stat: self.cleaned_data[stat] for stat in STATS},
            "unknown": {stat: self.cleaned_data[stat] for stat in KNOWN_ABOVE},
            "skills": self.cleaned_rows,
        }
