"""One Character's part of the panel: its fields, what they come to, and what is recalled."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.desk.models import Act
from acts.desk.queued import QueuedOrder
from acts.difficulty.picker import Picker
from acts.games.kingdoms import past_marks
from acts.games.kingdoms.attempt import Attempt, against_rank
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.panel.forms import STRATEGY, JudgementForm
from acts.games.kingdoms.panel.sheets import Sheets
from acts.rules.kingdoms.modifiers import Item
from acts.scenes.models import Order
from characters.sheets.models import Character, Skill
from characters.species.models import Trait


class Side:
    def __init__(
        self,
        character: Character,
        sheets: Sheets,
        data: QueryDict,
        *,
        prefix: str = "",
        queued: QueuedOrder | None = None,
        text: str = "",
        correcting: Act | None = None,
        more_conditions: Sequence[Item] = (),
    ) -> None:
        self.character, self.sheets, self.queued, self.text = character, sheets, queued, text
        self.prefix, self.correcting = f"{prefix}-" if prefix else "", correcting
        holder = queued or correcting
        self.order: Order | None = holder.order if holder else None
        self.skills = sheets.skills[character.pk]
        self.conditions = list(dict.fromkeys([*more_conditions, *sheets.conditions[character.pk]]))
        self.form = JudgementForm(
            data,
            prefix=prefix or None,
            skills=[skill.public_id for skill in self.skills],
            conditions=[str(item) for item in self.conditions],
        )
        self.form.is_valid()
        self.given = self.form.cleaned_data
        self.picker = Picker(sheets.land, data, text=text, prefix=f"{self.prefix}difficulty")
        #: What the mode adds to the attempt, such as an opponent.
        self.added: dict[str, Any] = {}
        self.no_dice = ""

    @property
    def problems(self) -> list[str]:
        problems = [str(errors[0]) for errors in self.form.errors.values()]
        return problems if self.picker.is_valid() else [*problems, "A difficulty needs mending."]

    def ticked(self, field: str) -> list[Skill]:
        return [skill for skill in self.skills if skill.public_id in self.given.get(field, ())]

    @property
    def skill_chips(self) -> tuple[tuple[str, str, int, bool], ...]:
        ticked = self.ticked("skills")
        return tuple((one.public_id, one.name, one.rank, one in ticked) for one in self.skills)

    @property
    def attempt(self) -> Attempt:
        given = self.given
        own = Attempt(
            character=self.character,
            order=self.order,
            order_version=given.get("version"),
            rolls_seen=given.get("rolls_seen"),
            skills=self.ticked("skills"),
            trait=self.trait,
            comes_naturally=given["naturally"],
            strategies=self.form.strategies,
            writing=given.get("writing"),
            creativity=given.get("creativity") or 0,
            creation=given.get("creation", ""),
            difficulties=self.picker.picks,
            conditions=[one for one in self.conditions if str(one) in given.get("conditions", ())],
            opponents=against_rank(given.get("against") or 0),
        )
        return replace(own, **self.added)

    @cached_property
    def breakdown(self) -> RollBreakdown | None:
        try:
            return self.attempt.break_down(self.sheets.dice_of(self.character))
        except ValidationError as error:
            self.no_dice = error.messages[0]
            return None

    @cached_property
    def traits(self) -> list[tuple[Trait, int]]:
        """Each Trait and its die, for a species whose dice differ by Trait."""
        dice = self.sheets.dice_of(self.character)
        if len(set(dice.values())) == 1:
            return []
        return [(trait, dice[trait.pk].sides) for trait in self.sheets.traits if trait.pk in dice]

    @property
    def trait(self) -> Trait | None:
        traits = [trait for trait, _ in self.traits]
        chosen = (trait for trait in traits if trait.public_id == self.given.get("trait"))
        return next(chosen, traits[0] if traits else None)

    @cached_property
    def awards(self) -> list[past_marks.Award]:
        return past_marks.awards_of(self.character, self.correcting)

    @property
    def repeat(self) -> past_marks.Award | None:
        """An earlier award for the creation named or, until one is, for one in the order."""
        if (self.given.get("creativity") or 0) <= 0:
            return None
        if creation := self.given.get("creation"):
            return past_marks.earlier_award(self.awards, creation)
        return next((award for award in self.awards if award.is_named_in(self.text)), None)

    @cached_property
    def recent_writing(self) -> list[int]:
        return past_marks.recent_writing(self.order) if self.order else []


def fill_in(data: QueryDict, old: RollBreakdown, sheets: Sheets, character: Character) -> QueryDict:
    """Add an earlier Act's Skills, Strategy, Writing and opponent to a picker's data."""
    relevant = {item.label for item in old.relevant}
    skills = sheets.skills[character.pk]
    data.setlist("skills", [skill.public_id for skill in skills if skill.name in relevant])
    data["trait"] = next((one.public_id for one in sheets.traits if one.name == old.trait), "")
    data["naturally"] = "on" if old.comes_naturally else ""
    data["writing"] = str(old.writing)
    data["against"] = str(-sum(item.value for item in old.opponents) or "")
    for (mark, why), item in zip(STRATEGY, old.strategies, strict=False):
        data[mark], data[why] = str(item.value), item.label
    return data
