from typing import Any

from django import forms
from django.utils.html import format_html

from kh_site import prose
from kh_site.lands import games
from kh_site.web.forms import LineField, TextField, WholeNumberField, offer
from kh_site.web.prose_form import ProseForm


class _CardForm(forms.Form):
    name = LineField(limit=80)
    premise = LineField(
        limit=300,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="A sentence or two that would make a writer look twice.",
    )
    is_public = forms.TypedChoiceField(
        label="Who may read it?",
        choices=[("members", "Members only"), ("anyone", "Anyone, signed in or not")],
        coerce=lambda choice: choice == "anyone",
        initial="members",
        widget=forms.RadioSelect,
        help_text="Private scenes and passages stay private either way.",
    )


class FoundingForm(_CardForm):
    game = forms.ChoiceField(
        initial=games.DEFAULT, widget=forms.RadioSelect, help_text="This cannot be changed later."
    )
    field_order = ["name", "premise", "game", "is_public"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        line = '<span>{}<span class="help">{}</span></span>'
        choices = [(g.key, format_html(line, g.title, g.summary)) for g in games.every_game()]
        offer(self, "game", choices)


class LandForm(_CardForm, ProseForm):
    prose_name = "description"
    is_confidential = False

    description = TextField(
        limit=prose.POST_LIMIT,
        rows=8,
        required=False,
        help_text="The setting, the tone, and what you expect of Players.",
    )
    content_notes = LineField(
        limit=300, required=False, help_text="What someone should know before they read or join."
    )
    narrator = LineField(
        label="The narrator’s name",
        limit=60,
        required=False,
        help_text="Results from now on are told under it. Left blank, they bear their Creator’s.",
    )
    turns_per_week = WholeNumberField(
        label="Pace, in turns a week", least=1, most=50, help_text="The game expects about five."
    )
    takes_players = forms.BooleanField(
        label="We are taking new Players",
        required=False,
        help_text="The directory then shows the name, premise, pace and content notes to anyone.",
    )
    field_order = ["name", "premise", "content_notes", "narrator", "turns_per_week"]
