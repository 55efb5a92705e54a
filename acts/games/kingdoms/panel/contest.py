from functools import cached_property

from acts.games.kingdoms.attempt import against
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.panel.base import Panel, words_of
from acts.games.kingdoms.panel.series import carry_over
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side
from acts.scenes.reading import Entry, entries
from characters.sheets.models import Character


class ContestPanel(Panel):
    mode = "contest"
    foe_entry: Entry | None = None

    @cached_property
    def foe(self) -> Character | None:
        foe = self.character_called("foe")
        return foe if foe != self.who else None

    def build(self) -> list[Side]:
        if self.who is None or self.foe is None:
            return []
        seat, sheets = self.seat, Sheets(self.land, [self.who, self.foe], self.seat)
        theirs = self.queued_for(self.foe, "b")
        if theirs:
            self.foe_entry = next(iter(entries(seat.viewer, [theirs.order.post])), None)
        if self.is_fresh and theirs and not theirs.is_handled:
            self.data["b-with_order"] = "on"
        if self.earlier.keys() == {self.who, self.foe}:
            self._go_on(self.who, self.foe, sheets, "a-")
            self._go_on(self.foe, self.who, sheets, "b-")
        self.give_rank(self.who, sheets, "a-skills", "a-defences")
        self.give_rank(self.foe, sheets, "b-skills", "b-defences")
        return [
            self.add_side(self.who, sheets, seat.queued, "a", words_of(seat.entry)),
            self.add_side(self.foe, sheets, theirs, "b", words_of(self.foe_entry)),
        ]

    def join(self) -> None:
        for side, other in zip(self.sides, reversed(self.sides), strict=True):
            side.added["opponents"] = against(other.ticked("defences"))
            side.added |= {"is_contest": True, "foe": other.character.name}
        for second in self.sides[1:]:
            if second.queued and not second.given["with_order"]:
                second.added |= {"order": None, "rolls_seen": None}

    @property
    def rolling(self) -> list[Side]:
        return self.sides[:1] if self.form.cleaned_data["one_sided"] else self.sides

    @property
    def parts(self) -> list[Side]:
        return self.sides

    def _go_on(self, one: Character, other: Character, sheets: Sheets, prefix: str) -> None:
        carry_over(self.data, self.earlier[one], sheets, self.standing, prefix)
        # A defence is on record only in the Act that was rolled against it.
        met = {item.label for item in RollBreakdown.read(self.earlier[other].details).opponents}
        skills = sheets.skills[one.pk]
        defences = [skill.public_id for skill in skills if against([skill])[0].label in met]
        self.data.setlist(f"{prefix}defences", defences)
