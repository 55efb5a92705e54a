"""A test as one reader sees it. It holds no question, modifier's label or hidden NPC's name."""

from dataclasses import dataclass
from functools import cached_property

from django import forms

from acts.games.base import WAITING
from acts.games.krendel.choices import Choice, choices_in
from acts.games.krendel.forms.choosing import AlternateForm, DivisionForm
from acts.games.krendel.models import SkillTest, sheet_of, turn_in
from acts.rules.krendel.play import Play
from acts.rules.krendel.state import Side, Stage, State
from characters.sheets.models import Character
from kh_site.dice import system_die
from kh_site.lands.viewer import Viewer
from kh_site.web.versions import version_of


@dataclass
class Card:
    test: SkillTest
    viewer: Viewer
    #: A form of this test that was refused.
    refused: forms.Form | None = None

    @property
    def id(self) -> str:
        return self.test.act.public_id

    @property
    def stamp(self) -> str:
        stamp = f"{self.id}.{self.test.act.version}"
        if self.may_choose:
            # Another test may use up the free counter, or the karma, that this one offers.
            notes = [choice.note for choice in self.choices]
            stamp += f".{version_of(notes, self.play.chooser.karma, self.down)}"
        return stamp + WAITING if self.state.chooser else stamp

    @cached_property
    def state(self) -> State:
        return self.test.state

    @property
    def is_for_creator(self) -> bool:
        return self.test.act.land_id in self.viewer.creator_of

    @cached_property
    def sides(self) -> dict[Side, Character]:
        both = {Side.ACTOR: self.test.act.character, Side.TARGET: self.test.target}
        return {side: one for side, one in both.items() if one}

    @cached_property
    def names(self) -> dict[str, str]:
        names: dict[str, str] = {side: self._name(one) for side, one in self.sides.items()}
        return names | {Side.CREATOR: "The Creator"}

    @property
    def lines(self) -> list[tuple[str, str, str]]:
        """Who, what, and who chose for them. That an NPC played plainly is not worth a note."""
        played = {side for side, one in self.sides.items() if not one.is_npc}
        return [
            (self.names[line.side], line.text, line.by if line.side in played else "")
            for line in self.state.lines
        ]

    @property
    def to_tell(self) -> list[tuple[str, str, str]]:
        """What a result should not forget: an alternate's cost, and how the target fared."""
        lines = zip(self.state.lines, self.lines, strict=True)
        return [shown for line, shown in lines if line.side != Side.ACTOR]

    @property
    def due(self) -> Character | None:
        """The Character whose choice it is, be they a Player's or an NPC."""
        return self.sides.get(self.state.chooser) if self.state.chooser else None

    @property
    def due_name(self) -> str:
        return self.names[self.state.chooser] if self.state.chooser else ""

    @property
    def headline(self) -> str:
        state = self.state
        if not state.chooser:
            return state.outcome
        if self.may_choose and not self.would_stand_in and not (self.due and self.due.is_npc):
            return state.owed.capitalize()
        return f"{self.due_name} has to {state.owed}"

    @property
    def may_choose(self) -> bool:
        if not self.state.chooser:
            return False
        if self.due and self.test.chooser_id:
            return self.due.is_open_to(self.viewer)
        return self.is_for_creator

    @property
    def would_stand_in(self) -> bool:
        due, user = self.due, self.viewer.user
        return bool(due and user and not due.is_npc and due.player_id != user.pk)

    @property
    def down(self) -> list[str]:
        """The sides at 0 Health, of those whose sheets this reader may see."""
        return [
            self.names[side]
            for side, one in self.sides.items()
            if one.is_open_to(self.viewer) and not sheet_of(one).health
        ]

    @property
    def unused_words(self) -> list[str]:
        """What was typed for an alternate result that is no longer asked for."""
        if self.alternate or not isinstance(self.refused, AlternateForm):
            return []
        return [words for name in ("approach", "cost") if (words := self.refused[name].value())]

    @cached_property
    def play(self) -> Play:
        """For working out what is on offer. Moves are made on a locked one."""
        test, target = self.test, self.test.target
        defender = sheet_of(target).fighter(turn_in(test.round, target)) if target else None
        return Play(self.state, sheet_of(test.act.character).fighter(), defender, system_die)

    @cached_property
    def choices(self) -> list[Choice]:
        return choices_in(self.play)

    @cached_property
    def division(self) -> DivisionForm | None:
        if self.state.stage not in (Stage.DIVIDE, Stage.COUNTERED) or not self.state.purse:
            return None
        is_refused = isinstance(self.refused, DivisionForm) and self.refused.fits(self.state)
        data = self.refused.data if self.refused and is_refused else None
        return DivisionForm(self.id, self.play, data)

    @cached_property
    def alternate(self) -> AlternateForm | None:
        if self.state.stage != Stage.ALTERNATE:
            return None
        return self.refused if isinstance(self.refused, AlternateForm) else AlternateForm(self.id)

    def _name(self, character: Character) -> str:
        # A foe made for the scene is named, since the panel tells its maker that it will be.
        is_named = character.is_known or sheet_of(character).made_for_id
        return character.name if is_named or self.is_for_creator else "Someone unseen"
