from acts.desk.models import Act
from acts.difficulty.models import Use
from acts.difficulty.picker import Pick, Picker
from acts.games.kingdoms.panel.base import Panel, words_of
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side, fill_in
from acts.games.kingdoms.reckoning import Reckoning
from acts.games.kingdoms.writes import roll_act
from kh_site.accounts.models import User


class SinglePanel(Panel):
    mode = "act"

    def build(self) -> list[Side]:
        if self.who is None:
            return []
        seat, sheets = self.seat, Sheets(self.land, [self.who])
        again = seat.params.get("again")
        for act in seat.acts if self.is_fresh else []:
            if act.public_id == again and act.character_id == self.who.pk:
                self._start_from(act, sheets)
        self.give_rank(self.who, sheets, "skills")
        self.keep_writing(seat.slip)
        return [Side(self.who, sheets, self.data, slip=seat.slip, text=words_of(seat.entry))]

    def roll(self, actor: User) -> list[Act]:
        scene, attempt = self.seat.scene, self.sides[0].attempt
        return [roll_act(actor=actor, scene=scene, attempt=attempt, question=self.question)]

    def _start_from(self, act: Act, sheets: Sheets) -> None:
        """The next of a series. A creation earns Creativity once, so that is not carried over."""
        old = Reckoning.read(act.details)
        uses = Use.objects.filter(land=self.land, act=act.public_id).select_related("entry")
        used = {use.label: use for use in uses if not use.entry.retired_at}
        picks = [
            Pick(one.label, one.value, used[one.label].entry, used[one.label].quantity)
            if one.label in used
            else Pick(one.label, one.value)
            for one in old.rulings
        ]
        self.data = fill_in(Picker.data_for(picks), old, sheets, act.character)
        unlifted = [one for one in old.conditions if one in sheets.conditions[act.character_id]]
        self.data.setlist("conditions", [str(one) for one in unlifted])
        self.data["question"] = act.question
