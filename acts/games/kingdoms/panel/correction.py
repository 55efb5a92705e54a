"""The panel for correcting a rolled Act."""

from dataclasses import replace

from django.http import QueryDict

from acts.desk.edits import order_as_edited
from acts.desk.models import Act
from acts.difficulty.picker import Picker
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.panel.forms import CorrectionForm
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side, fill_in
from acts.games.kingdoms.writes import correct_act
from kh_site.accounts.models import User


class Correction:
    """An Act's modifiers, open to change. It starts from the Act, and not from today's sheet."""

    def __init__(self, act: Act, data: QueryDict | None) -> None:
        self.act, self.old = act, RollBreakdown.read(act.details)
        sheets = Sheets(act.land, [act.character])
        data = self._as_judged(sheets) if data is None else data
        self.side = Side(
            act.character,
            sheets,
            data,
            prefix="",
            correcting=act,
            more_conditions=self.old.conditions,
        )
        self.side.form.auto_id = "correct_%s"
        self.side.picker = Picker(act.land, data, prefix="correct")
        self.form = CorrectionForm(data)
        #: The Act that the fields started from. It moves on only once a change has been shown.
        self.version = self.side.shown("act") or act.version
        self.edited = order_as_edited(act)

    def is_valid(self) -> bool:
        return self.form.is_valid() and not self.side.problems

    def save(self, actor: User, *, reroll: bool) -> Act:
        attempt, given = self.side.attempt, self.form.cleaned_data
        if [one.value for one in attempt.opponents] == [one.value for one in self.old.opponents]:
            attempt = replace(attempt, opponents=self.old.opponents)
        picks = [
            replace(pick, from_scene=pick.label in self.old.from_scene)
            for pick in attempt.difficulties
        ]
        attempt = replace(attempt, difficulties=picks)
        return correct_act(
            actor=actor,
            act=self.act,
            attempt=attempt,
            reason=given["reason"],
            keep_skill=not given["new_skill"],
            reroll=reroll,
            version=self.version,
        )

    def _as_judged(self, sheets: Sheets) -> QueryDict:
        old = self.old
        rulings = Picker.data_for([(one.label, one.value) for one in old.rulings], "correct")
        data = fill_in(rulings, old, sheets, self.act.character)
        data.setlist("conditions", [str(one) for one in old.conditions])
        data["creativity"], data["creation"] = str(old.creativity), old.creation
        return data
