from typing import Any

from django import forms

from characters.concepts.models import Concept
from characters.sheets.forms import RewriteForm, species_fields
from characters.sheets.names import NAME_LIMIT
from kh_site import prose
from kh_site.lands import games
from kh_site.web.forms import LineField, TextField
from kh_site.web.prose_form import ProseForm


class ConceptForm(RewriteForm):
    name = LineField(limit=NAME_LIMIT, label="Your Character’s name")
    body = TextField(
        limit=prose.POST_LIMIT,
        rows=14,
        label="The Concept",
        error_messages={"required": "Tell the Creators about your Character."},
    )


class RemarkForm(ProseForm):
    body = TextField(limit=prose.POST_LIMIT, rows=5, required=False, label="Your reply")


class ApprovalForm(forms.Form):
    name = LineField(limit=NAME_LIMIT, label="Name on the sheet")

    def __init__(self, data: Any = None, *, concept: Concept) -> None:
        super().__init__(data, initial={"name": concept.name})
        self.fields.update(species_fields(concept.land))


def _games() -> list[tuple[str, str]]:
    return [("", "Any game"), *((game.key, game.title) for game in games.every_game())]


class DirectoryForm(forms.Form):
    q = LineField(limit=200, required=False, label="Name or premise")
    game = forms.ChoiceField(choices=_games, required=False)
    taking = forms.BooleanField(required=False, label="Taking Players")
