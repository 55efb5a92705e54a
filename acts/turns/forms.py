from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.utils.safestring import SafeString

from acts.turns.marking_away import version_of
from acts.turns.models import Absence
from acts.turns.writes import STANDING_ORDER_LIMIT, check_deadline
from characters.sheets.models import Character
from kh_site import clock
from kh_site.web.forms import TextField
from kh_site.web.versions import VersionedForm, check_version, shown_field, shown_in


class DeadlineField(forms.DateTimeField):
    """A time to come, typed in the Creator's own zone."""

    default_error_messages = {
        "invalid": "Give a date and a time, such as 2031-05-03 20:00.",
        "ambiguous_timezone": "The clocks change at that hour. Choose another.",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(
            label="Next orders due by",
            required=False,
            widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
            help_text="Optional, in your time zone. Each Player sees it in theirs.",
            **options,
        )

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value:
            check_deadline(value)


class DeadlineForm(forms.Form):
    deadline = DeadlineField()


class DayField(forms.DateField):
    def __init__(self, label: str) -> None:
        super().__init__(
            label=label,
            widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            input_formats=["%Y-%m-%d", "%d %B %Y", "%d %b %Y"],
            error_messages={"invalid": "Give a date, such as 2031-05-03."},
        )


class StandingOrdersForm(VersionedForm):
    def __init__(
        self,
        *args: Any,
        characters: Sequence[Character],
        absence: Absence | None = None,
        **options: Any,
    ) -> None:
        super().__init__(*args, **options)
        self.absence = absence
        self.characters = {order_field(character): character for character in characters}
        for name, character in self.characters.items():
            self.fields[name] = TextField(
                label=f"Standing order for {character} ({character.land})",
                limit=STANDING_ORDER_LIMIT,
                rows=3,
                required=False,
            )
        if absence is None:
            # What a new absence starts from is a suggestion, and replaces nothing.
            self.unversioned = list(self.fields)

    def standing_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.characters]

    def standing_orders(self) -> dict[Character, str]:
        return {one: self.cleaned_data[name].strip() for name, one in self.characters.items()}


class AwayForm(StandingOrdersForm):
    first_day = DayField("First day away")
    last_day = DayField("Last day away")

    def shown(self) -> SafeString:
        return super().shown() + shown_field("absence", self._state())

    def clean(self) -> None:
        if self._state() == "over":
            message = "This absence has ended or been called off. Save again to bring it back."
            check_version(shown_in(self.data).get("absence"), "over", message)

    def _state(self) -> str:
        return "over" if self.absence and self.absence.ends_at <= clock.now() else "planned"


class MarkAwayForm(StandingOrdersForm):
    last_day = DayField("Last day away")

    def shown(self) -> SafeString:
        return super().shown() + shown_field("absence", version_of(self.absence))


def order_field(character: Character) -> str:
    return f"order_{character.public_id}"
