"""One Character's part of the panel: its fields, what they come to, and what is recalled."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.desk.models import Act
from acts.desk.queued import QueuedOrder
from acts.difficulty.matching.skills import skills_in
from acts.difficulty.models import SceneModifier
from acts.difficulty.picker import Picker
from acts.games.kingdoms import past_marks
from acts.games.kingdoms.attempt import Attempt, against_rank
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.panel.forms import STRATEGY, JudgementForm
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.skill_chips import Chip, SkillChips, arrange
from acts.rules.kingdoms.modifiers import Item
from acts.scenes.models import Order
from acts.scenes.reading import Entry
from characters.sheets.models import Character, Skill
from characters.species.models import Trait
from kh_site.numbers import read_whole, signed
from kh_site.web.versions import shown_in, shown_number

#: For the word matcher, to guess the defences of a Character who has yet to use one.
DEFENDING = "parry, dodge, shield"


class Side:
    #: The words of its order, where the mode shows them beside its marks.
    entry: Entry | None = None

    def __init__(
        self,
        character: Character,
        sheets: Sheets,
        data: QueryDict,
        *,
        prefix: str = "",
        queued: QueuedOrder | None = None,
        acts: Sequence[Act] = (),
        text: str = "",
        correcting: Act | None = None,
        more_conditions: Sequence[Item] = (),
        standing: Sequence[SceneModifier] | None = None,
    ) -> None:
        self.character, self.sheets, self.queued, self.text = character, sheets, queued, text
        self.prefix, self.correcting = f"{prefix}-" if prefix else "", correcting
        self.data, self.acts = data, acts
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
        self.picker = Picker(
            sheets.land, data, text=text, prefix=f"{self.prefix}difficulty", standing=standing
        )
        #: What the mode adds to the attempt, such as an opponent.
        self.added: dict[str, Any] = {}
        self.no_dice = ""

    @property
    def problems(self) -> list[str]:
        problems = [str(errors[0]) for errors in self.form.errors.values()]
        problems += self.changed_ranks
        problems += filter(None, [self.picker.scene_ticks.error])
        return problems if self.picker.is_valid() else [*problems, "A difficulty needs mending."]

    def shown(self, name: str) -> int | None:
        return shown_number(self.data, f"{self.prefix}{name}")

    @property
    def versions(self) -> list[tuple[str, object]]:
        """What this side rests on, for `shown` fields."""
        versions: dict[str, object] = {"ranks": " ".join(map(_rank_of, self.skills))}
        if self.queued:
            versions["writing"] = self.acts[0].details["writing"] if self.acts else 0
        # Without a prefix, the desk's own fields say these.
        if self.prefix and self.queued and self.queued.is_waiting:
            versions |= {"order": self.queued.order.post.version, "rolls": len(self.acts)}
        return [(f"{self.prefix}{name}", version) for name, version in versions.items()]

    @property
    def changed_ranks(self) -> list[str]:
        shown = shown_in(self.data).get(f"{self.prefix}ranks")
        if shown is None:
            return []
        used = dict.fromkeys([*self.attempt.skills, *self.ticked("defences")])
        changed = [skill for skill in used if _rank_of(skill) not in shown.split()]
        return [f"{one.name} is now Rank {one.rank}. Check it, and go on." for one in changed]

    @property
    def writing_seen(self) -> int | None:
        try:
            return read_whole(shown_in(self.data).get(f"{self.prefix}writing", ""))
        except ValueError:
            return None

    def ticked(self, field: str) -> list[Skill]:
        return [skill for skill in self.skills if skill.public_id in self.given.get(field, ())]

    @property
    def skill_chips(self) -> SkillChips:
        sheets = self.sheets
        return arrange(self._chips("skills"), self.text, lambda: sheets.lately[self.character.pk])

    @property
    def defence_chips(self) -> SkillChips:
        def lately() -> list[str]:
            names = tuple(skill.name for skill in self.skills)
            guessed = [*skills_in(DEFENDING, names)[:2], *skills_in(self.text, names)]
            return self.sheets.defences[self.character.name] + guessed

        return arrange(self._chips("defences"), "", lately)

    def _chips(self, field: str) -> list[Chip]:
        ticked, dice = self.ticked(field), self.sheets.dice_of(self.character)
        return [
            Chip(
                f"{self.form[field].auto_id}_{one.public_id}",
                one.public_id,
                one.name,
                signed(one.rank) if field == "skills" else str(one.rank),
                is_ticked=one in ticked,
                needs_trait=one.trait_id is not None and one.trait_id not in dice,
            )
            for one in self.skills
        ]

    @property
    def attempt(self) -> Attempt:
        given = self.given
        own = Attempt(
            character=self.character,
            order=self.order,
            order_version=self.shown("order"),
            rolls_seen=self.shown("rolls"),
            skills=self.ticked("skills"),
            trait=self.trait,
            comes_naturally=given["naturally"],
            strategies=self.form.strategies,
            writing=given.get("writing"),
            writing_seen=self.writing_seen,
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


def _rank_of(skill: Skill) -> str:
    return f"{skill.public_id}:{skill.rank}"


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
