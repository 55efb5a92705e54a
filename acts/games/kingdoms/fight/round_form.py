"""The fight's table, with the marks and difficulties of a round."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.difficulty.ruling import MAX_MODIFIER
from acts.difficulty.scene_modifiers import picks_of
from acts.difficulty.uses import Pick
from acts.fights.forms import GONE, Choice, TableForm
from acts.fights.models import Stance
from acts.fights.table import Row, Table
from acts.games.kingdoms.attempt import LABEL_LIMIT, Attempt
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.fight.options import AbilitiesWithDice, SkillOption
from acts.games.kingdoms.writes import Strike, roll_round
from acts.rules.kingdoms.modifiers import MAX_MARK, Item
from kh_site.accounts.models import User
from kh_site.numbers import signed
from kh_site.web.forms import LineField, WholeNumberField
from kh_site.web.versions import shown_number, version_of

#: These hold for one round. What is unticked stays so.
MARKS = ("strategy", "writing", "difficulty", "why")
SCALE = [(mark, signed(mark)) for mark in range(-MAX_MARK, MAX_MARK + 1)]


class RoundForm(TableForm):
    def __init__(self, table: Table, data: QueryDict | None = None, npcs: str = "") -> None:
        self.modifiers = table.seat.scene_modifiers
        super().__init__(table, data, npcs)
        self.fields["scene"] = _ticks(self.modifiers, table.fight.details.get("unticked", []))

    def add_fields(self, row: Row) -> None:
        super().add_fields(row)
        details, marks = row.fighter.details, _kept_marks(row)
        # Named for the order, so that a mark given to one never passes to the next.
        prefix = row.queued.id if row.queued else ""
        self.add(row, "strategy", _mark(marks.get("strategy", 0)), prefix)
        if row.order_acts and row.target:
            row.hints.append("This order has been rolled for. The round gives it another Act.")
        if row.queued:
            given = row.order_acts[0].details["writing"] if row.order_acts else 0
            self.add(row, "writing", _mark(marks.get("writing", given)), prefix)
        self.add(row, "difficulty", _difficulty(marks.get("difficulty")))
        self.add(row, "why", _why(marks.get("why", "")))
        if ailments := _ailments(row):
            self.add(row, "conditions", _ticks(ailments, details.get("unticked", [])))
        if self.modifiers:
            self.add(row, "scene", _ticks(self.modifiers, details.get("spared", [])))

    def clean(self) -> None:
        for row in self.table.standing if self.is_rolling else []:
            own = self.rows[row]
            if self.target_of(row) and own.value("difficulty") and not own.value("why"):
                self.add_error(own.fields["why"].name, "Say what the difficulty is for.")

    def rests_on(self) -> dict[str, tuple[str, str]]:
        modifiers = version_of([str(one) for one in self.modifiers])
        return super().rests_on() | {
            "modifiers": (modifiers, "The scene’s modifiers have changed.")
        }

    def keep(self, row: Row, is_played: bool) -> None:
        super().keep(row, is_played)
        own = self.rows[row]
        values = {name: own.value(name) for name in own.fields}
        details: dict[str, Any] = {"spared": _unticked(self.modifiers, values.get("scene", []))}
        details["unticked"] = _unticked(_ailments(row), values.get("conditions", []))
        if not self.is_rolling:
            changed = [n for n in MARKS if n in values and values[n] != own.fields[n].initial]
            details["marks"] = _kept_marks(row) | {name: values[name] for name in changed}
            details["marks_for"] = _occasion(row)
        row.fighter.details = details

    def save(self, actor: User, *, is_played: bool = False) -> None:
        unticked = _unticked(self.modifiers, self._scene_ticks)
        self.table.fight.details = {"unticked": unticked} if unticked else {}
        super().save(actor, is_played=is_played)

    def roll(self, actor: User) -> None:
        defending = [
            row.queued.order
            for row in self.table.standing
            if row.queued and self.rows[row].value("target") == Stance.DEFENDS
        ]
        strikes, number = list(self.strikes.values()), shown_number(self.data, "round")
        self.save(actor, is_played=True)
        fight = self.table.fight
        roll_round(actor=actor, fight=fight, strikes=strikes, defending=defending, number=number)

    @cached_property
    def strikes(self) -> dict[Row, Strike]:
        found = {}
        for row in self.table.standing:
            if target := self.target_of(row):
                defence = self.option(target, "defence")
                assert isinstance(defence, SkillOption)
                found[row] = Strike(self._attempt(row), target.character, defence.skills)
        return found

    def sum_of(self, row: Row) -> str:
        if row not in self.strikes:
            return ""
        if (breakdown := self._breakdowns[row]) is None:
            return "No dice"
        net = breakdown.modifiers.net
        return f"{breakdown.dice} {signed(net)}" if net else str(breakdown.dice)

    def parts_of(self, row: Row) -> str:
        breakdown = self._breakdowns.get(row)
        return " · ".join(breakdown.parts) if breakdown else ""

    @property
    def _scene_ticks(self) -> list[str]:
        ticks: list[str] = getattr(self, "cleaned_data", {}).get("scene", self["scene"].initial)
        return ticks

    @cached_property
    def _breakdowns(self) -> dict[Row, RollBreakdown | None]:
        return {row: self._breakdown(row) for row in self.strikes}

    def _breakdown(self, row: Row) -> RollBreakdown | None:
        assert isinstance(row.abilities, AbilitiesWithDice)
        try:
            return self.strikes[row].opposed.break_down(row.abilities.dice)
        except ValidationError:
            return None

    def _attempt(self, row: Row) -> Attempt:
        own, option, queued = self.rows[row], self.option(row, "attack"), row.queued
        assert isinstance(option, SkillOption)
        given = {name: own.value(name) for name in own.fields}
        ticked = set(self._scene_ticks) & set(given.get("scene", []))
        picks = picks_of(one for one in self.modifiers if str(one) in ticked)
        if given["difficulty"]:
            picks.append(Pick(given["why"] or "Difficulty", given["difficulty"]))
        return Attempt(
            character=row.character,
            order=queued.order if queued else None,
            order_version=queued.order.post.version if queued else None,
            rolls_seen=len(row.order_acts) if queued else None,
            skills=option.skills,
            trait=option.trait,
            comes_naturally=option.comes_naturally,
            strategies=[Item("", given["strategy"])] if given["strategy"] else [],
            writing=given.get("writing"),
            difficulties=picks,
            conditions=[one for one in _ailments(row) if str(one) in given["conditions"]],
        )


def _occasion(row: Row) -> str:
    """Marks that are saved hold until the order is replaced, or rolled for elsewhere."""
    return f"{row.order_id} {len(row.order_acts)}"


def _kept_marks(row: Row) -> dict[str, Any]:
    details = row.fighter.details
    return dict(details["marks"]) if details.get("marks_for") == _occasion(row) else {}


def _ailments(row: Row) -> list[Item]:
    return [Item(one.name, one.difficulty) for one in row.conditions if one.difficulty]


@cache  # shared, as `choice` is
def _mark(initial: int) -> forms.Field:
    return Choice(choices=SCALE, coerce=int, initial=initial)


@cache
def _difficulty(initial: int | None) -> forms.Field:
    return WholeNumberField(least=-MAX_MODIFIER, most=MAX_MODIFIER, required=False, initial=initial)


@lru_cache(100)
def _why(initial: str) -> forms.Field:
    return LineField(limit=LABEL_LIMIT, required=False, initial=initial)


def _ticks(offered: Sequence[object], unticked: Sequence[str]) -> forms.Field:
    return forms.MultipleChoiceField(
        choices=[(str(one), str(one)) for one in offered],
        initial=[str(one) for one in offered if str(one) not in unticked],
        required=False,
        error_messages=GONE,
    )


def _unticked(offered: Iterable[object], ticked: Sequence[str]) -> list[str]:
    return [str(one) for one in offered if str(one) not in ticked]
