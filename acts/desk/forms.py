from datetime import datetime
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet

from acts.desk.models.work import NOTES_LIMIT, PURPOSE_LIMIT
from acts.desk.other_results import OtherResults, results_missed, results_since
from acts.desk.queued import QueuedOrder
from acts.desk.seat import Seat
from acts.scenes.forms import body_field, privacy_field
from acts.scenes.models.scene import TITLE_LIMIT
from acts.scenes.thread import from_cursor
from acts.scenes.writes.orders import RETURN_NOTE_LIMIT
from acts.turns.forms import DeadlineField
from characters.sheets.models import Character
from characters.sheets.writes import belongings
from kh_site.dice import Dice
from kh_site.lands.models import Land
from kh_site.numbers import split_signed
from kh_site.prepared import prepared
from kh_site.web.forms import LineField, ParsedField, TextField, WholeNumberField, offer
from kh_site.web.versions import shown_in, version_of

ANSWER_LIMIT = 5_000


class ResultForm(forms.Form):
    body = body_field("The result", rows=9)
    speaker = forms.ChoiceField(label="Speak as", required=False)
    view_as = forms.ChoiceField(label="View as", required=False)
    deadline = DeadlineField()

    def __init__(self, seat: Seat, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.seat = seat
        named = _named(seat.scene.land)
        self.npcs = tuple((key, name) for key, name, player in named if not player)
        self.players = tuple((key, name) for key, name, player in named if player)
        for name, choices in [("speaker", self.npcs), ("view_as", self.players)]:
            offer(self, name, [("", "Myself"), *choices])
        self.versions = shown_in(self.data)

    @property
    def npcs_here_first(self) -> tuple[tuple[str, str], ...]:
        here = [(one.public_id, one.name) for one in self.seat.cast if one.is_npc]
        return tuple(dict.fromkeys([*here, *self.npcs]))

    @property
    def last_result_at(self) -> datetime | None:
        """Results that were put before the Creator count as read once they tick, or rewrite."""
        is_rewritten = self.versions.get("text", self.text_version) != self.text_version
        has_read = is_rewritten or "as_well" in self.data
        read = from_cursor(self.versions.get("other-results")) if has_read else None
        return read or from_cursor(self.versions.get("results"))

    @cached_property
    def other_results(self) -> OtherResults:
        viewer, scene, version = self.seat.viewer, self.seat.scene, self.last_result_at
        return results_since(viewer, scene, version) if version else results_missed(viewer, scene)

    @property
    def text_version(self) -> str:
        return version_of(self.data.get("body", "").split())

    def versions_of(self, kind: str) -> dict[str, str]:
        """The version shown of each order, or of each Act, by id."""
        named = ((name.partition("-"), version) for name, version in self.versions.items())
        return {key: version for (prefix, _, key), version in named if prefix == kind}

    def character(self, field: str) -> Character | None:
        chosen = self.cleaned_data[field]
        return self.seat.scene.land.characters.get(public_id=chosen) if chosen else None

    def answered(self) -> list[QueuedOrder]:
        ticked = dict.fromkeys(self.seat.params.getlist("answers"))
        return [self.seat.queued_called(public_id) for public_id in ticked]


class GoingForm(forms.Form):
    going = forms.MultipleChoiceField(
        label="Who leaves this scene for it?",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "One of them is no longer in this scene."},
    )

    def __init__(self, seat: Seat, *args: Any, **options: Any) -> None:
        options["auto_id"] = "next_%s"
        super().__init__(*args, **options)
        self.here = {one.public_id: one for one in sorted(seat.cast, key=lambda c: c.is_npc)}
        offer(self, "going", [(key, one.name) for key, one in self.here.items()])

    def clean_going(self) -> list[Character]:
        return [self.here[key] for key in dict.fromkeys(self.cleaned_data["going"])]


class SplitForm(GoingForm):
    title = LineField(label="The new scene’s title", limit=TITLE_LIMIT)
    is_private = privacy_field()
    body = body_field("Its opening post", rows=6)

    modifiers = forms.MultipleChoiceField(
        label="Which scene modifiers hold there too?",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "One of them has been changed or lifted."},
    )

    safe_choices = {"is_private": ["cast"], "going": [], "modifiers": []}

    def __init__(self, seat: Seat, *args: Any, **options: Any) -> None:
        super().__init__(seat, *args, **options)
        self.standing = {str(one): (one.label, one.value) for one in seat.scene_modifiers}
        offer(self, "modifiers", [(words, words) for words in self.standing])

    def clean_modifiers(self) -> list[tuple[str, int]]:
        return [self.standing[words] for words in dict.fromkeys(self.cleaned_data["modifiers"])]

    def clean_going(self) -> list[Character]:
        if going := super().clean_going():
            return going
        raise forms.ValidationError("Tick those who go.")


class ReturnForm(forms.Form):
    note = TextField(
        label="A note for the Player alone",
        limit=RETURN_NOTE_LIMIT,
        rows=2,
        error_messages={"required": "Say what you would like changed."},
    )


class AnswerForm(forms.Form):
    answer = TextField(
        label="Your answer",
        limit=ANSWER_LIMIT,
        rows=2,
        error_messages={"required": "Write an answer first."},
    )
    privately = forms.BooleanField(required=False)


class ProxyForm(forms.Form):
    body = body_field("What they do", rows=6)


class NotesForm(forms.Form):
    notes = TextField(label="Your notes on this scene", limit=NOTES_LIMIT, rows=14, required=False)


class PlainRollForm(forms.Form):
    dice = ParsedField(
        Dice.read, widget=forms.TextInput({"placeholder": "2d6+1", "autocomplete": "off"})
    )
    purpose = LineField(label="What for (optional)", limit=PURPOSE_LIMIT, required=False)


class ConditionForm(forms.Form):
    condition = LineField(label="New condition", limit=belongings.CONDITION_NAME_LIMIT)
    difficulty = WholeNumberField(
        least=-belongings.DIFFICULTY_LIMIT, most=belongings.DIFFICULTY_LIMIT, required=False
    )

    def clean(self) -> None:
        """A number typed after the name is the difficulty, which the Player must not read."""
        name, number = split_signed(self.cleaned_data.get("condition", ""))
        if not (name and number) or self.errors:
            return
        if self.cleaned_data["difficulty"] not in (None, number):
            self.add_error("difficulty", "The name ends in another number. Give only one.")
        else:
            self.cleaned_data |= {"condition": name, "difficulty": number}


class PossessionForm(forms.Form):
    possession = LineField(label="New possession", limit=belongings.POSSESSION_NAME_LIMIT)


@prepared
def _named(land: Land) -> QuerySet[Character, tuple[str, str, int | None]]:
    named = Character.objects.active().on_roster().filter(land=land)
    return named.values_list("public_id", "name", "player")
