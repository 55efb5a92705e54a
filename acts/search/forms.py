from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import QueryDict

from acts.scenes.models import Post, Scene
from acts.scenes.thread import Place, read_place
from acts.search.finding import Search
from acts.search.query import QUERY_LIMIT, TERM_LIMIT, Term, read_query
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import LineField
from kh_site.web.options import LongSelect


def checked_terms(query: str) -> list[Term]:
    terms = read_query(query)
    if len(terms) > TERM_LIMIT:
        raise ValidationError(
            f"That is {len(terms)} words, and a search takes {TERM_LIMIT} at most. "
            "A phrase in quotation marks counts as one."
        )
    if query and not terms:
        raise ValidationError("Search finds words, numbers and emoji. Add one.")
    return terms


def _choice(label: str, key: str, anything: str, **options: Any) -> forms.Field:
    return forms.ModelChoiceField(
        None,
        label=label,
        to_field_name=key,
        empty_label=anything,
        required=False,
        error_messages={"invalid_choice": f"There is no such {label} for you to search."},
        **options,
    )


class SearchForm(forms.Form):
    q = LineField(
        label="Search for",
        limit=QUERY_LIMIT,
        required=False,
        widget=forms.SearchInput({"placeholder": "Words, or “an exact phrase”"}),
    )
    land = _choice("Land", "slug", "Every Land", widget=LongSelect)
    character = _choice("Character", "public_id", "Anyone", widget=LongSelect)
    scene = _choice("scene", "public_id", "", widget=forms.HiddenInput)
    kind = forms.ChoiceField(
        label="Kind of post", choices=[("", "Every kind"), *Post.Kind.choices], required=False
    )
    order = forms.ChoiceField(
        label="Sort", choices=[("", "Newest first"), ("oldest", "Oldest first")], required=False
    )
    after = forms.CharField(required=False)

    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        # No database takes a NUL.
        super().__init__({name: str(data[name]).replace("\x00", " ") for name in data})
        known = Character.objects.visible_to(viewer).on_roster()
        slug = self.data.get("land")
        offered = Q(land__slug=slug) if slug else Q(land__in=viewer.member_of)
        offered |= Q(public_id=self.data.get("character", ""))
        self._offer("land", Land.objects.visible_to(viewer).only("slug", "name"))
        self._offer("character", known.filter(offered).only("public_id", "name"))
        self._offer("scene", Scene.objects.visible_to(viewer))

    def clean_q(self) -> list[Term]:
        return checked_terms(self.cleaned_data["q"])

    def clean_after(self) -> Place | None:
        """A damaged cursor gives the first page."""
        place = read_place(self.cleaned_data["after"])
        return place if place and place[1] else None

    def search(self) -> Search:
        asked = self.cleaned_data
        return Search(
            terms=asked["q"],
            land=asked["land"],
            scene=asked["scene"],
            character=asked["character"],
            kind=asked["kind"] or None,
            oldest_first=bool(asked["order"]),
        )

    def _offer(self, name: str, choices: QuerySet[Any]) -> None:
        field = cast("forms.ModelChoiceField[Any]", self.fields[name])
        field.queryset = choices
        if isinstance(field.widget, LongSelect):
            named = choices.values_list(str(field.to_field_name), "name")
            field.widget.pairs = [("", str(field.empty_label)), *named]
