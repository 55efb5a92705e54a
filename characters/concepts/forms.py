from typing import Any

from django import forms

from characters.concepts.models import Concept
from characters.sheets.forms import RewriteForm, species_fields
from characters.sheets.names import NAME_LIMIT
from kh_site import prose
from kh_site.lands import games
from kh_site.web.forms import LineField, TextField
from kh_site.web.prose_form import ProseForm
from kh_site.web.versions import VersionedForm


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


class ApprovalForm(VersionedForm):
    name = LineField(limit=NAME_LIMIT, label="Name on the sheet")

    unversioned = ("species", "gives_back")

    def __init__(self, data: Any = None, *, concept: Concept) -> None:
        super().__init__(data, initial={"name": concept.name})
        self.fields.update(species_fields(concept.land))
        if concept.is_undecided and (former := concept.former_characters()):
            self.fields["gives_back"] = forms.ModelMultipleChoiceField(
                former,
                to_field_name="public_id",
                required=False,
                widget=forms.CheckboxSelectMultiple,
                label=f"{concept.applicant} has played here before. Give back",
                help_text="With a Character go all the secrets written for them since. "
                "One that you leave unticked becomes an NPC.",
            )


def _games() -> list[tuple[str, str]]:
    return [("", "Any game"), *((game.key, game.title) for game in games.every_game())]


class DirectoryForm(forms.Form):
    q = LineField(limit=200, required=False, label="Name or premise")
    game = forms.ChoiceField(choices=_games, required=False)
    taking = forms.BooleanField(required=False, label="Taking Players")
