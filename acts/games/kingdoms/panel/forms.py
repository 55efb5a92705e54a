from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms

from acts.desk.models.act import QUESTION_LIMIT, REASON_LIMIT
from acts.games.kingdoms.attempt import LABEL_LIMIT
from acts.rules.kingdoms.modifiers import MAX_MARK, MAX_RANK, Item
from characters.sheets.reading import needs_traits
from characters.species.models import Species, Trait
from kh_site.lands.models import Land
from kh_site.web.forms import LineField, WholeNumberField, offer

#: The two fields of each Strategy entry: its mark and its reason.
STRATEGY = [(f"strategy{n}", f"strategy{n}_why") for n in ("", "2", "3", "4")]
#: Far more than any of these one-line fields accepts, and little enough to keep in memory.
TYPED_SHOWN = 5_000
GONE = {"invalid_choice": "That is no longer on the sheet. Check what is ticked, and go on."}


def mark_field() -> WholeNumberField:
    return WholeNumberField(least=-MAX_MARK, most=MAX_MARK, required=False)


_MARK, _WHY = mark_field(), LineField(limit=LABEL_LIMIT, required=False)


@dataclass(frozen=True)
class Shown:
    """A field as the page shows it, in plain values that a fragment can be remembered by."""

    name: str
    id: str
    typed: str
    cleaned: Hashable
    errors: str

    @classmethod
    def of(cls, field: forms.BoundField) -> "Shown":
        cleaned = field.form.cleaned_data.get(field.name)
        errors = str(field.form.errors.get(field.name, ""))
        typed = (field.data or "")[:TYPED_SHOWN]
        return cls(field.html_name, field.auto_id, typed, cleaned, errors)


class JudgementForm(forms.Form):
    """One Character's part of the panel. Each mode shows the fields that it needs."""

    with_order = forms.BooleanField(required=False)
    skills = forms.MultipleChoiceField(required=False, error_messages=GONE)
    defences = forms.MultipleChoiceField(required=False, error_messages=GONE)
    conditions = forms.MultipleChoiceField(required=False, error_messages=GONE)
    trait = forms.CharField(required=False)
    naturally = forms.BooleanField(required=False)
    writing = mark_field()
    creativity = mark_field()
    creation = LineField(limit=LABEL_LIMIT, required=False)
    against = WholeNumberField(least=0, most=MAX_RANK, required=False)

    def __init__(
        self, *args: Any, skills: Sequence[str] = (), conditions: Sequence[str] = (), **options: Any
    ) -> None:
        super().__init__(*args, **options)
        for name, keys in [("skills", skills), ("defences", skills), ("conditions", conditions)]:
            offer(self, name, [(key, key) for key in keys])
        # Shared rather than copied for each form, since nothing changes them.
        for mark, why in STRATEGY:
            self.fields[mark], self.fields[why] = _MARK, _WHY

    @property
    def strategies(self) -> list[Item]:
        given = self.cleaned_data
        return [Item(given.get(why, ""), given[mark]) for mark, why in STRATEGY if given.get(mark)]

    def strategy_rows(self) -> tuple[tuple[Shown, Shown], ...]:
        return tuple((Shown.of(self[mark]), Shown.of(self[why])) for mark, why in STRATEGY)


class QuestionForm(forms.Form):
    question = LineField(limit=QUESTION_LIMIT, required=False)
    one_sided = forms.BooleanField(required=False)
    skill_for_all = forms.CharField(required=False)


class CorrectionForm(forms.Form):
    new_skill = forms.BooleanField(required=False)
    reason = LineField(limit=REASON_LIMIT, required=False, label="Why")


class ThrowawayForm(forms.Form):
    name = LineField(limit=60)
    species = forms.ModelChoiceField(Species.objects.none(), to_field_name="public_id")
    rank = WholeNumberField(least=0, most=MAX_RANK, help_text="0 is untrained.")
    skill = LineField(limit=60, required=False, label="In what Skill (optional)")
    trait = forms.ModelChoiceField(
        Trait.objects.none(),
        to_field_name="public_id",
        required=False,
        empty_label="As before, if needed",
        help_text="Only for a species whose dice differ by Trait, and a Skill that is new here.",
    )

    def __init__(self, *args: Any, land: Land, **options: Any) -> None:
        super().__init__(*args, **options)
        self.auto_id, self.land = "npc_%s", land
        species, trait = self.fields["species"], self.fields["trait"]
        assert isinstance(species, forms.ModelChoiceField)
        assert isinstance(trait, forms.ModelChoiceField)
        species.empty_label = None
        species.queryset = Species.objects.available_in(land)
        trait.queryset = Trait.objects.available_in(land).exclude(name="Gestalt")

    def clean(self) -> None:
        given = self.cleaned_data
        # A Skill with no name has no Trait to be remembered by.
        is_bare = not self.errors and given["rank"] and not (given["skill"] or given["trait"])
        if is_bare and needs_traits(given["species"], self.land):
            self.add_error("trait", f"The dice of the species {given['species']} depend on it.")
