"""The choices after the die that need more than a button."""

from collections.abc import Mapping
from operator import methodcaller
from typing import Any

from django import forms

from acts.games.krendel.models.sheet import MOST_POINTS
from acts.games.krendel.writes.playing import Move
from acts.rules.krendel.fighter import MOST_KARMA
from acts.rules.krendel.play import Play
from acts.rules.krendel.spending import CANCEL, DAMAGE, INFORMATION, Offer, fill
from acts.rules.krendel.state import State
from kh_site.web.forms import LineField, WholeNumberField

WORDS_LIMIT = 300


class DivisionForm(forms.Form):
    """One count for each option within reach. It starts with all in the main effect."""

    main = (DAMAGE.key, INFORMATION.key, CANCEL.key)

    def __init__(self, test_id: str, play: Play, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, auto_id=f"{test_id}-%s")
        state = self.state = play.state
        self.karma_held = play.chooser.karma if state.die_in_hand.hits else 0
        self.initial = {offer.key: 0 for offer in state.offers} | {"karma": 0}
        self.initial |= fill(state.offers, self.main, state.purse)
        for offer in state.offers:
            self.fields[offer.key] = WholeNumberField(
                label=offer.name, least=0, most=MOST_POINTS, required=False
            )
        self.fields["karma"] = WholeNumberField(least=0, most=MOST_KARMA, required=False)

    @property
    def rows(self) -> list[tuple[Offer, forms.BoundField]]:
        purse = self.state.purse + self.karma_held
        return [(offer, self[offer.key]) for offer in self.state.offers if offer.affordable(purse)]

    def fits(self, state: State) -> bool:
        return self.state == state

    @property
    def move(self) -> Move:
        counts = {key: count or 0 for key, count in self.cleaned_data.items()}
        karma = counts.pop("karma")
        return methodcaller("divide", counts, karma)


class AlternateForm(forms.Form):
    benefit = forms.ChoiceField(
        choices=[("successes", "Two successes"), ("approach", "A new approach")],
        initial="successes",
        widget=forms.RadioSelect,
    )
    approach = LineField(label="The new approach, if so", limit=WORDS_LIMIT, required=False)
    cost = LineField(
        label="The cost",
        limit=WORDS_LIMIT,
        required=False,
        help_text="Time, an insult, something dropped. Whoever sees the test reads this.",
    )
    damage = WholeNumberField(label="A wound of", least=0, most=MOST_POINTS, required=False)
    loses_action = forms.BooleanField(label="A lost action", required=False)

    def __init__(self, test_id: str, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, auto_id=f"{test_id}-%s")

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("benefit") == "approach" and data.get("approach") == "":
            self.add_error("approach", "Say what the new approach is.")
        if data.get("benefit") == "successes" and data.get("approach"):
            self.add_error(
                "approach", "Give one or the other: choose “A new approach”, or clear it."
            )

    @property
    def move(self) -> Move:
        data = self.cleaned_data
        return methodcaller(
            "give_alternate",
            cost=data["cost"],
            approach=data["approach"],
            damage=data["damage"] or 0,
            loses_action=data["loses_action"],
        )


class ButtonForm(forms.Form):
    """Carries the refusal of a choice that was only a button."""
