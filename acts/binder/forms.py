from django import forms
from django.http import QueryDict

from acts.binder.items import Kind
from acts.search.forms import checked_terms
from acts.search.query import QUERY_LIMIT, Term, as_typed
from kh_site.web.forms import LineField


class BinderForm(forms.Form):
    q = LineField(limit=QUERY_LIMIT, required=False)
    only = forms.ChoiceField(choices=[("", "All"), *Kind.choices], required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__({name: data.get(name, "") for name in ("q", "only")})

    def clean_q(self) -> list[Term]:
        # An opening quotation mark or bracket is on its way to a word.
        typed = self.cleaned_data["q"]
        return as_typed(checked_terms(typed)) if typed.strip('"“[/') else []
