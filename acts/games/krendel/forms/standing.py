"""The form for a Player's standing choices."""

from collections.abc import Iterable

from django import forms
from django.http import QueryDict

from acts.rules.krendel import standing as words
from acts.rules.krendel.fighter import MOST_KARMA
from acts.rules.krendel.standing import ASK, Standing
from kh_site.web.forms import offer
from kh_site.web.versions import VersionedForm

CHOICES: dict[str, dict[object, str]] = {
    "karma_to_hit": {
        0: "Spend none unasked",
        1: "Spend 1 karma to turn a miss",
        **{n: f"Spend up to {n} karma to turn a miss" for n in range(2, MOST_KARMA + 1)},
    },
    "on_miss": {
        ASK: "Ask me",
        words.ACCEPT: "Accept a failure",
        words.ALTERNATE: "Ask for an alternate result",
    },
    "divide": {
        ASK: "Ask me",
        "main": "All into damage, or information",
        "action": "A bonus action first, then damage",
        "refund": "Power back first, then damage",
    },
    "counter": {
        ASK: "Ask me",
        words.BEST: "Counter with the best skill",
        words.NEVER: "Never counter",
    },
    "further_counter": {
        words.FREE_ONLY: "Keep the standard action",
        words.GIVE_UP_ACTION: "Give up the action to counter again",
        ASK: "Ask me",
    },
}


def in_words(standing: Standing) -> list[str]:
    """The choices that would be made unasked."""
    return [
        CHOICES[name].get(value) or f"Counter with {str(value).removeprefix(words.WITH)}"
        for name, value in standing.to_data().items()
        if value not in (ASK, 0)
    ]


class StandingForm(VersionedForm):
    template_name = "acts/games/krendel/_standing_fields.html"

    karma_to_hit = forms.TypedChoiceField(
        label="Karma", coerce=int, empty_value=None, required=False
    )
    on_miss = forms.ChoiceField(label="If it still misses", required=False)
    divide = forms.ChoiceField(label="Successes", required=False)
    counter = forms.ChoiceField(label="Against an action", required=False)
    further_counter = forms.ChoiceField(label="Once the free counter is gone", required=False)

    def __init__(
        self,
        data: QueryDict | None,
        *,
        standing: Standing,
        skills: Iterable[str],
        beneath: str = "",
        is_new: bool = False,
    ) -> None:
        """`beneath` names what a blank falls back on. With none, a blank is the first choice."""
        super().__init__(data, initial=standing.to_data(), prefix="standing")
        self.is_new = is_new
        self.has_choices = bool(standing.to_data())
        counters = {words.WITH + skill for skill in skills}
        counters |= {standing.counter} if standing.counter else set()
        for name, labels in CHOICES.items():
            choices = [(str(value), label) for value, label in labels.items()]
            if name == "counter":
                named = sorted(one for one in counters if one.startswith(words.WITH))
                choices += [(one, in_words(Standing(counter=one))[0]) for one in named]
            if not beneath and str(self.initial.get(name)) == choices[0][0]:
                del self.initial[name]
            blank = [("", beneath)] if beneath else [("", choices.pop(0)[1])]
            offer(self, name, blank + choices)

    @property
    def standing(self) -> Standing:
        return Standing(**{name: v for name, v in self.cleaned_data.items() if v != ""})
