import re
from collections.abc import Iterator
from typing import Any

from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.games.viviiix.forms.sheets import in_groups
from acts.games.viviiix.models import NAME_LIMIT, HouseRules
from acts.rules.viviiix.table import LEAST_SIDES, MOST_SIDES, RECONSTRUCTION, Row
from kh_site.numbers import MINUS_SIGNS, plain, read_whole
from kh_site.web.forms import LineField, WholeNumberField
from kh_site.web.versions import VersionedForm, check_version, shown_field, shown_in, version_of


class SidesField(WholeNumberField):
    def to_python(self, value: Any) -> Any:
        return super().to_python(re.sub(r"^\s*1?\s*[dD]", "", str(value or "")))


class HouseRulesForm(VersionedForm):
    grows_after = WholeNumberField(
        label="Ask me after this many uses",
        least=1,
        most=999,
        help_text="An Unknown Stat rises by 1 when you agree, up to its Known Stat.",
    )

    def __init__(self, data: QueryDict | None, rules: HouseRules) -> None:
        super().__init__(data, initial={"grows_after": rules.grows_after, **rules.names})
        self.restores = "restore" in self.data
        self.table_version = version_of(rules.rows)
        self.stats, self.levels = list(rules.names), range(len(rules.table))
        for stat in self.stats:
            self.fields[stat] = LineField(label=stat.title(), limit=NAME_LIMIT)
        for row in rules.table:
            # A blank follows the simple rule, so changing a die alone is enough.
            is_simple = row == Row.simple(row.skill, row.sides)
            self.initial[f"sides{row.skill}"] = row.sides
            self.initial[f"over{row.skill}"] = "" if is_simple else _listed(row)
            sides = SidesField(least=LEAST_SIDES, most=MOST_SIDES)
            sides.widget.attrs["aria-label"] = f"Sides of the die for skill {row.skill}"
            over = LineField(limit=120, required=False)
            over.widget.attrs["aria-label"] = f"Faces above skill {row.skill}"
            over.widget.attrs["placeholder"] = _listed(Row.simple(row.skill, row.sides))
            self.fields |= {f"sides{row.skill}": sides, f"over{row.skill}": over}
        self.groups = in_groups(self)
        self.rows = [(n, self[f"sides{n}"], self[f"over{n}"]) for n in self.levels]

    def shown(self) -> SafeString:
        return super().shown() + shown_field("table", self.table_version)

    def clean(self) -> None:
        data, taken = self.cleaned_data, set()
        for stat in [stat for stat in self.stats if stat in data]:
            name = data[stat]
            if name.casefold() in taken:
                self.add_error(stat, f"Another stat is called {name}.")
            taken.add(name.casefold())
        self.table = list(RECONSTRUCTION if self.restores else self._typed_table())
        if self.restores:
            check_version(
                shown_in(self.data).get("table"),
                self.table_version,
                "The table was changed while you looked at it. Check it, then press again.",
            )

    def _typed_table(self) -> Iterator[Row]:
        data = self.cleaned_data
        for level in self.levels:
            sides, over = data.get(f"sides{level}"), data.get(f"over{level}")
            if sides is not None and over is not None:
                try:
                    yield _read_row(level, sides, over)
                except ValueError as error:
                    self.add_error(f"over{level}", str(error))

    @property
    def values(self) -> dict[str, Any]:
        names = {stat: self.cleaned_data[stat] for stat in self.stats}
        return {
            "names": names,
            "table": self.table,
            "grows_after": self.cleaned_data["grows_after"],
        }


def _listed(row: Row) -> str:
    return " ".join(map(plain, row.over))


def _read_row(level: int, sides: int, over: str) -> Row:
    if not over:
        return Row.simple(level, sides)
    numbers = re.findall(r"[+-]? ?[^\s,;+-]+", over.translate(MINUS_SIGNS))
    return Row(level, sides, tuple(map(read_whole, numbers)))
