from django import forms

from acts.notices.models import MailChoice
from kh_site.web.versions import VersionedForm


class MailForm(VersionedForm):
    mode = forms.ChoiceField(
        label="Mail me my notices",
        widget=forms.RadioSelect,
        choices=MailChoice.Mode.choices,
        help_text="“At once” waits five minutes, so that a writer can still mend a slip.",
    )
    digest_hour = forms.TypedChoiceField(
        label="Hour of the daily digest",
        coerce=int,
        choices=[(hour, f"{hour:02}:00") for hour in range(24)],
        help_text="In your time zone. A day with no news has no digest.",
    )
