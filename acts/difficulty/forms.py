from decimal import Decimal
from typing import Any

from django import forms

from acts.difficulty.ruling import FIELDS, LIMITS, MAX_MODIFIER, Ruling
from kh_site.numbers import amount, read_amount
from kh_site.sharing.forms import DescribeForm
from kh_site.sharing.models import CREDIT_LIMIT
from kh_site.web.forms import LineField, ParsedField, TextField, WholeNumberField
from kh_site.web.versions import VersionedForm


class AmountField(ParsedField):
    def __init__(self, **options: Any) -> None:
        super().__init__(lambda text: read_amount(text[:60]), **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": "decimal", "autocomplete": "off"}

    def prepare_value(self, value: Any) -> Any:
        return amount(value) if isinstance(value, Decimal) else value


class EntryForm(VersionedForm):
    situation = LineField(limit=LIMITS["situation"], widget=forms.TextInput({"autofocus": True}))
    modifier = WholeNumberField(least=-MAX_MODIFIER, most=MAX_MODIFIER)
    per = AmountField(label="For every", required=False)
    unit = LineField(limit=LIMITS["unit"], required=False)
    beyond = AmountField(required=False)
    category = LineField(limit=LIMITS["category"], required=False)
    keywords = LineField(
        limit=LIMITS["keywords"], required=False, help_text="Words that an order might use for it."
    )
    notes = TextField(limit=LIMITS["notes"], rows=2, required=False)

    @property
    def ruling(self) -> Ruling:
        return Ruling(*(self.cleaned_data[name] for name in FIELDS))


class ListForm(DescribeForm):
    is_shown = forms.BooleanField(
        label="Show it to this Land’s Players",
        required=False,
        help_text="They see situations and modifiers: no notes, uses or held-back rulings.",
    )


class CreditForm(VersionedForm):
    credited_to = LineField(
        limit=CREDIT_LIMIT,
        label="Whose rulings these are",
        required=False,
        help_text="Such as “Maren’s Ashford”, or a book. Leave it empty if they are your own.",
    )
