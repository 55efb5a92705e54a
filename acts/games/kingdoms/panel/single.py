from acts.desk.models import Act
from acts.games.kingdoms.panel.base import Panel, words_of
from acts.games.kingdoms.panel.series import carry_over
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side
from acts.games.kingdoms.writes import roll_act
from kh_site.accounts.models import User


class SinglePanel(Panel):
    mode = "act"

    def build(self) -> list[Side]:
        if self.who is None:
            return []
        seat, sheets = self.seat, Sheets(self.land, [self.who], self.seat)
        if act := self.earlier.get(self.who):
            carry_over(self.data, act, sheets, self.standing)
        self.give_rank(self.who, sheets, "skills")
        return [self.add_side(self.who, sheets, seat.queued, "", words_of(seat.entry))]

    def roll(self, actor: User) -> list[Act]:
        scene, attempt = self.seat.scene, self.sides[0].attempt
        return [roll_act(actor=actor, scene=scene, attempt=attempt, question=self.question)]
