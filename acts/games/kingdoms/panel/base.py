"""What the single, contest and party panels share."""

from functools import cached_property

from django.db.models import Q
from django.http import QueryDict

from acts.desk.models import Act
from acts.desk.queued import QueuedOrder
from acts.desk.seat import Seat
from acts.difficulty.models import SceneModifier
from acts.games.kingdoms.panel.forms import QuestionForm
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import Side
from acts.games.kingdoms.writes import roll_together
from acts.scenes.reading import Entry
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.accounts.models import User
from kh_site.web.versions import shown_in

THROWAWAYS_OFFERED = 8


class Panel:
    """A mode of the panel. With no `data` it is fresh."""

    mode: str

    def __init__(self, seat: Seat, data: QueryDict | None) -> None:
        self.seat, self.land, self.is_fresh = seat, seat.scene.land, data is None
        self.data = QueryDict(mutable=True) if data is None else data.copy()
        self.sides = self.build()
        self.form = QuestionForm(self.data)
        self.form.is_valid()
        self.join()

    def build(self) -> list[Side]:
        """The sides, or none while the Creator has yet to choose who acts."""
        raise NotImplementedError

    def join(self) -> None:
        """Add to each side what comes from the others, or from the form that they share."""

    def roll(self, actor: User) -> list[Act]:
        attempts = [side.attempt for side in self.rolling]
        return roll_together(
            actor=actor, scene=self.seat.scene, attempts=attempts, question=self.question
        )

    @property
    def rolling(self) -> list[Side]:
        return self.sides

    @property
    def template(self) -> str:
        return f"acts/games/kingdoms/_{self.mode}.html"

    @property
    def question(self) -> str:
        return str(self.form.cleaned_data.get("question", ""))

    @property
    def is_blank(self) -> bool:
        return self.is_fresh and not self.seat.params.get("again")

    def is_valid(self) -> bool:
        return not self.problem

    @property
    def problem(self) -> str:
        """The first thing to mend, for a line beside the odds."""
        problems = [str(errors[0]) for errors in self.form.errors.values()]
        return next(iter(problems + [one for side in self.parts for one in side.problems]), "")

    @property
    def parts(self) -> list[Side]:
        return self.rolling

    @cached_property
    def earlier(self) -> dict[Character, Act]:
        """The Acts that a fresh panel was asked to start from."""
        wanted = self.seat.params.get("again") if self.is_fresh else None
        named = [act for act in self.seat.open_acts if act.public_id == wanted] if wanted else []
        groups = self.seat.with_partners(named) if named else []
        return {act.character: act for group in groups for act in group}

    @property
    def standing(self) -> list[SceneModifier]:
        return self.seat.scene_modifiers

    @cached_property
    def who(self) -> Character | None:
        return self.seat.character or self.character_called("who")

    @property
    def chosen_id(self) -> str:
        """Who acts, where no order says so."""
        return self.who.public_id if self.who and not self.seat.queued else ""

    @cached_property
    def roster(self) -> list[Character]:
        """Who may be chosen: the Land's Characters, the scene's throwaways, and the latest."""
        everyone = self._characters()
        latest = everyone.filter(is_throwaway=True, presences=None).order_by("-pk").values("pk")
        offered = Q(pk__in=latest[:THROWAWAYS_OFFERED]) | Q(pk__in=[c.pk for c in self.seat.cast])
        return list(everyone.filter(Q(is_throwaway=False) | offered))

    @cached_property
    def at_hand(self) -> list[Character]:
        """Those one click away: the cast, NPCs who have spoken or acted here, and throwaways."""
        scene = self.seat.scene
        spoke = scene.posts.filter(character__player=None).order_by().values_list("character")
        acted = scene.acts.filter(character__player=None).order_by().values_list("character")
        near = {pk for (pk,) in spoke.union(acted)} | {one.pk for one in self.seat.cast}
        here = [one for one in self.roster if one.is_throwaway or one.pk in near]
        return [one for one in here if one != self.who]

    @property
    def farther(self) -> list[Character]:
        near = {self.who, *self.at_hand}
        return [one for one in self.roster if one not in near]

    def character_called(self, param: str) -> Character | None:
        wanted = self.seat.params.get(param, "")
        return self._characters().filter(public_id=wanted).first() if wanted.isalnum() else None

    def queued_for(self, character: Character, prefix: str) -> QueuedOrder | None:
        """The order that a side could settle: the one on the page, or else their oldest."""
        if self.is_fresh and character == self.seat.character:
            return self.seat.queued
        if self.is_fresh:
            own = [
                queued
                for queued in self.seat.queued_orders
                if queued.order.post.character == character
            ]
            same = (queued for queued in own if self.earlier.get(character) in queued.acts)
            return next(same, None) or min(own, key=lambda queued: queued.is_handled, default=None)
        wanted = self.data.get(f"{prefix}-order")
        queued = self.seat.queued_called(wanted) if wanted else None
        return queued if queued and queued.order.post.character == character else None

    def add_side(
        self,
        character: Character,
        sheets: Sheets,
        queued: QueuedOrder | None,
        prefix: str,
        text: str,
        *,
        has_picker: bool = True,
    ) -> Side:
        """An order has one Writing mark, so a mark that was left alone is the order's."""
        acts = self.seat.acts_of(queued) if queued else []
        field = f"{prefix}-writing" if prefix else "writing"
        if acts and (self.is_fresh or self.data.get(field) == shown_in(self.data).get(field)):
            self.data[field] = str(acts[0].details["writing"])
        return Side(
            character,
            sheets,
            self.data,
            prefix=prefix,
            queued=queued,
            acts=acts,
            text=text,
            standing=self.standing if has_picker else None,
        )

    def give_rank(self, character: Character, sheets: Sheets, *fields: str) -> None:
        """A throwaway was given its Rank in order to use it, so its Skill starts ticked."""
        if self.is_blank and character.is_throwaway:
            for field in fields:
                self.data.setlist(field, [one.public_id for one in sheets.skills[character.pk]])

    def _characters(self) -> CharacterQuerySet:
        return self.land.characters.active()


def words_of(entry: Entry | None) -> str:
    return entry.text if entry else ""
