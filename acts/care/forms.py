from django import forms

from acts.care.models import Report
from kh_site.web.forms import TextField

NOTE_LIMIT = 5_000


class ReportForm(forms.Form):
    reason = TextField(
        label="What is wrong?",
        limit=NOTE_LIMIT,
        error_messages={"required": "Say in a few words what is wrong."},
    )
    to = forms.ChoiceField(
        label="Send it to",
        choices=Report.To.choices,
        widget=forms.RadioSelect,
        help_text="Only they see the report, with your name and the post as you see it here.",
    )


class HideForm(forms.Form):
    hidden = forms.BooleanField(required=False, widget=forms.HiddenInput)
    reason = TextField(
        label="Why? (optional)",
        limit=NOTE_LIMIT,
        rows=3,
        required=False,
        help_text="Its writer is told, and it goes in the moderation log.",
    )


class PauseForm(forms.Form):
    note = TextField(
        label="Anything they should know? (optional)",
        limit=NOTE_LIMIT,
        rows=3,
        required=False,
        help_text="You need give no reason. If you write one, your way with words may be known.",
    )


class AnswerForm(forms.Form):
    answer = TextField(
        label="A word to the reporter (optional)",
        limit=NOTE_LIMIT,
        rows=3,
        required=False,
        help_text="It goes in the moderation log too.",
    )
