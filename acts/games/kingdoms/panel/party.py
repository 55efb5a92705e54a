from acts.desk.models import Act
from acts.games.kingdoms.panel.base import Panel, words_of
from acts.games.kingdoms.panel.series import carry_over
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side
from acts.scenes.reading import entries


class PartyPanel(Panel):
    """One question for everyone. Each rolls their own dice, with their own Skill."""

    mode = "party"
    #: Holds the fields that all share: Strategy and Difficulty.
    shared: Side

    def build(self) -> list[Side]:
        cast = self.seat.cast
        if not cast:
            return []
        if self.is_fresh:
            members = self.earlier or [one for one in cast if not one.is_npc]
            self.data.setlist("members", [one.public_id for one in members])
        self.members = self.data.getlist("members")
        sheets = Sheets(self.land, cast, self.seat)
        self._go_on([self.earlier[one] for one in cast if one in self.earlier], sheets)
        self.shared = Side(
            cast[0],
            sheets,
            self.data,
            prefix="all",
            text=words_of(self.seat.entry),
            standing=self.standing,
        )
        orders = [self.queued_for(one, one.public_id) for one in cast]
        read = entries(self.seat.viewer, [queued.order.post for queued in orders if queued])
        words = {entry.post.public_id: entry for entry in read}
        sides = []
        for one, queued in zip(cast, orders, strict=True):
            if self.is_fresh and queued and queued is self.seat.queued:
                self.data[f"{one.public_id}-with_order"] = "on"
            entry = words.get(queued.id) if queued else None
            side = self.add_side(
                one, sheets, queued, one.public_id, words_of(entry), has_picker=False
            )
            side.entry = entry
            sides.append(side)
        return sides

    def join(self) -> None:
        name = self.form.cleaned_data.get("skill_for_all", "").casefold()
        named = [one for side in self.sides for one in side.skills if one.name.casefold() == name]
        for side in self.sides:
            own = [skill for skill in named if skill.character_id == side.character.pk]
            side.added = {
                "skills": list(dict.fromkeys(own + side.ticked("skills"))),
                "strategies": self.shared.form.strategies,
                "difficulties": self.shared.picker.picks,
                "opponents": self.shared.attempt.opponents,
            }
            if named and not side.given.get("trait"):
                side.added["trait"] = next((one.trait for one in named if one.trait), None)
            if not (side.queued and side.given["with_order"]):
                side.added |= {"order": None, "rolls_seen": self.shared.shown("rolls")}

    @property
    def skill_names(self) -> list[str]:
        names = {one.name.casefold(): one.name for side in self.sides for one in side.skills}
        return [names[key] for key in sorted(names)]

    @property
    def rolling(self) -> list[Side]:
        return [side for side in self.sides if side.character.public_id in self.members]

    @property
    def parts(self) -> list[Side]:
        return [self.shared, *self.rolling] if self.sides else []

    def _go_on(self, acts: list[Act], sheets: Sheets) -> None:
        for act in acts:
            carry_over(self.data, act, sheets, self.standing, f"{act.character.public_id}-")
        if acts:
            # Strategy and Difficulty are the same in each Act. The rest is nobody's to share.
            carry_over(self.data, acts[0], sheets, self.standing, "all-")
            del self.data["all-skills"], self.data["all-conditions"]
