"""Forms for text with one audience: its preview, and what happens when two people write at once."""

from typing import Any

from django import forms

from characters.sheets.models import Written
from kh_site import prose
from kh_site.web.forms import has_rival


class ProseForm(forms.Form):
    """Has a `body`. Sent by its Preview button, it is never ready to be carried out."""

    preview = ""
    is_confidential = True

    def is_ready(self) -> bool:
        if "preview" not in self.data:
            return self.is_valid()
        for name in set(self.errors) - {"body"}:
            del self.errors[name]
        try:
            body = self.cleaned_data.get("body", "")
            self.preview = prose.render(body, is_confidential=self.is_confidential)
        except prose.ProseError as error:
            self.add_error("body", str(error))
        return False


class RewriteForm(ProseForm):
    #: The version that the writer opened.
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, *, text: Written | None, **initial: object) -> None:
        opened = {"body": text.source, "seen": text.version} if text else {"seen": 0}
        super().__init__(data, initial=opened | initial)

    def rival(self, text: Written | None) -> str | None:
        """After a refusal as stale: the other version, which the next send may replace."""
        return text.source if text and has_rival(self, seen=text.version) else None
