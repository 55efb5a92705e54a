"""The forms that begin a fight and keep its table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.fights.guessing import Option, option_called
from acts.fights.models import Side, Stance
from acts.fights.npc_line import LINE_LIMIT
from acts.fights.table import Row, Table
from acts.fights.writes import save_choices
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.web.forms import LineField, offer
from kh_site.web.versions import (
    Stale,
    VersionedForm,
    shown_fields,
    shown_in,
    version_of,
)

SIDES = tuple(Side.choices)
NO_ATTACK = ("No attack", tuple((one.value, one.label) for one in (Stance.DEFENDS, Stance.OTHER)))
GONE = {"invalid_choice": "What you chose here is no longer to be had. Check this, and go on."}


class Choice(forms.TypedChoiceField):
    """It keeps its choices as they are given. Django's copies them, and a table has hundreds."""

    choices: Any = ()


class BeginForm(forms.Form):
    fighters = forms.MultipleChoiceField(
        required=False, error_messages={"invalid_choice": "One of those has left the scene."}
    )
    npcs = LineField(limit=LINE_LIMIT, required=False)

    def __init__(self, data: QueryDict | None, at_hand: Sequence[Character], npcs: str) -> None:
        ticked = [one.public_id for one in at_hand if one.is_throwaway or not one.is_npc]
        super().__init__(data, initial={"fighters": ticked, "npcs": npcs})
        self.at_hand = at_hand
        offer(self, "fighters", [(one.public_id, one.name) for one in at_hand])

    @property
    def ticked(self) -> list[Character]:
        return [one for one in self.at_hand if one.public_id in self.cleaned_data["fighters"]]


@dataclass
class RowFields:
    """A row with its fields, which a template reaches by their short names."""

    form: "TableForm"
    row: Row
    fields: dict[str, forms.BoundField]

    @property
    def sum(self) -> str:
        return self.form.sum_of(self.row)

    @property
    def parts(self) -> str:
        return self.form.parts_of(self.row)

    def value(self, name: str) -> Any:
        """What was sent if that was valid, and otherwise what the row starts from."""
        field = self.fields[name]
        return getattr(self.form, "cleaned_data", {}).get(field.name, field.field.initial)

    @property
    def errors(self) -> list[str]:
        """But for those that stand beside their box, in the row's menu."""
        in_row = (field for name, field in self.fields.items() if name not in ("difficulty", "why"))
        return [str(error) for field in in_row for error in field.errors]


class TableForm(VersionedForm):
    """Every choice on the table. Any of its buttons stores them all, so none is lost on the way."""

    npcs = LineField(limit=LINE_LIMIT, required=False)
    npcs_side = forms.TypedChoiceField(
        choices=Side.choices, coerce=int, required=False, initial=Side.FOES.value
    )

    unversioned: Iterable[str] = ("npcs", "npcs_side")

    def __init__(self, table: Table, data: QueryDict | None = None, npcs: str = "") -> None:
        super().__init__(data, initial={"npcs": npcs})
        self.table, self.sent = table, data
        self.is_rolling = data is not None and data.get("do") == "roll"
        self.rows = {row: RowFields(self, row, {}) for row in table.rows}
        for row in table.standing:
            self.add_fields(row)

    def add_fields(self, row: Row) -> None:
        foes = self.table.foes_of(row)
        friends = [one for one in self.table.standing if one is not row and one not in foes]
        own_side = [("Their own side", _named(friends))] if friends else []
        targets = (*_named(foes), NO_ATTACK, *own_side)
        stance = Stance.OTHER if row.fighter.stance == Stance.OTHER else Stance.DEFENDS
        self.add(row, "target", choice(targets, row.target.id if row.target else stance.value))
        self.add(row, "side", choice(SIDES, str(row.fighter.side)))
        if row.attack:
            self.add(row, "attack", choice(_grouped(row.abilities.attacks), row.attack.key))
        if row.defence:
            self.add(row, "defence", choice(_grouped(row.abilities.defences), row.defence.key))

    def add(self, row: Row, name: str, field: forms.Field, prefix: str = "") -> None:
        key = f"{prefix or row.id}-{name}"
        self.fields[key] = field
        self.rows[row].fields[name] = self[key]

    @property
    def sides(self) -> list[tuple[Side, list[RowFields]]]:
        return [(side, [self.rows[row] for row in rows]) for side, rows in self.table.sides]

    def target_of(self, row: Row) -> Row | None:
        return self.table.by_id.get(self.rows[row].value("target"))

    def option(self, row: Row, name: str) -> Option | None:
        """The row's "attack" or "defence", as chosen."""
        own = self.rows[row]
        options = row.abilities.attacks if name == "attack" else row.abilities.defences
        key = own.value(name) if name in own.fields else None
        return option_called(key, options)

    def rests_on(self) -> dict[str, tuple[str, str]]:
        """Beside the fields, what a roll rests on: its version, and what to say if that changes."""
        standing = [row.id for row in self.table.standing]
        found = {"fighters": (version_of(standing), self._comings_and_goings())}
        for row in self.table.standing:
            order = version_of(row.queued and row.queued.order.post.version, row.order_id)
            sheet = version_of([one.label for one in row.abilities.attacks], row.conditions)
            acts = version_of([act.pk for act in row.open_acts])
            news = "has come, or been edited" if row.queued else "is no longer waiting"
            found[f"{row.id}.order"] = order, f"{row.name}’s order {news}."
            found[f"{row.id}.sheet"] = sheet, f"{row.name}’s Skills or conditions have changed."
            found[f"{row.id}.acts"] = acts, f"{row.name}’s Acts have changed."
        return found

    def _comings_and_goings(self) -> str:
        """Since the page that was sent."""
        shown = {key.removesuffix(".acts") for key in shown_in(self.sent) if key.endswith(".acts")}
        news = [
            f"{row.name} has {'fallen' if row.is_down else 'joined or got up'}."
            for row in self.table.rows
            if row.is_down == (row.id in shown)
        ]
        if shown - self.table.by_id.keys():
            news.append("Someone has left.")
        return " ".join(news) or "Someone has changed sides."

    def shown(self) -> SafeString:
        own = {"fight": self.table.fight.public_id, "round": str(self.table.number)}
        own |= {name: version for name, (version, _) in self.rests_on().items()}
        return super().shown() + shown_fields(own.items())

    def check_nothing_changed(self) -> None:
        """Stop a roll that would use anything but what its page showed."""
        assert self.sent is not None
        shown = shown_in(self.sent)
        news = [
            words
            for name, (version, words) in self.rests_on().items()
            if shown.get(name, version) != version
        ]
        data = cast(QueryDict, self.data)
        merged = {key for key in self.fields if data.getlist(key) != self.sent.getlist(key)}
        if merged and not news:
            own = {row: {f.name for f in one.fields.values()} for row, one in self.rows.items()}
            names = ", ".join(row.name for row, keys in own.items() if keys & merged)
            news = [f"The choices for {names or 'the round'} were changed elsewhere."]
        if news:
            raise Stale(f"{' '.join(news)} No dice were thrown: check the table, and roll again.")

    def save(self, actor: User, *, is_played: bool = False) -> None:
        """A guessed Skill becomes a choice only once it `is_played`, so a new order can move it."""
        for row in self.table.standing:
            self.keep(row, is_played)
        fighters = [row.fighter for row in self.table.standing]
        save_choices(actor=actor, fight=self.table.fight, fighters=fighters)

    def keep(self, row: Row, is_played: bool) -> None:
        own, fighter, target = self.rows[row], row.fighter, self.target_of(row)
        changed = {name for name, field in own.fields.items() if own.value(name) != field.initial}
        fighter.side = int(own.value("side"))
        if "side" in changed and "target" not in changed:
            fighter.target = None
        elif target:
            fighter.stance, fighter.target = Stance.ATTACKS, target.character
        elif "target" in changed:
            fighter.stance, fighter.target = own.value("target"), None
        for name in own.fields.keys() & {"attack", "defence"}:
            if is_played or name in changed:
                setattr(fighter, name, own.value(name))

    def sum_of(self, row: Row) -> str:
        """For a game that can roll a whole round: the row's dice and their net modifier."""
        return ""

    def parts_of(self, row: Row) -> str:
        """What that sum is made of."""
        return ""

    def roll(self, actor: User) -> None:
        """For a game that can roll a whole round."""
        raise forms.ValidationError("In this game each Act is rolled from its own panel.")


@lru_cache(500)
def choice(choices: tuple[Any, ...], initial: str) -> Choice:
    """A field holds nothing of its form, so rows and requests share those that are alike."""
    return Choice(choices=choices, initial=initial, error_messages=GONE)


def _named(rows: Sequence[Row]) -> tuple[tuple[str, str], ...]:
    return tuple((one.id, one.name) for one in rows)


def _grouped(options: Sequence[Option]) -> tuple[Any, ...]:
    choices: list[Any] = []
    for group, same in groupby(options, key=lambda one: one.group):
        own = tuple((one.key, one.label) for one in same)
        choices += [(group, own)] if group else own
    return tuple(choices)
