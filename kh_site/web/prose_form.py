"""The base form for text with one audience: its preview, and conflicts between edits."""

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from kh_site import prose


def changed_meanwhile() -> ValidationError:
    """The refusal of a rewrite that would undo another unseen."""
    return ValidationError(
        "This was changed while you were writing. The other version is shown below: take what you "
        "want from it, then send yours again.",
        code="stale",
    )


class ProseForm(forms.Form):
    """Drawn by `_prose_box.html`. Sent by its Preview button, it is never ready to be saved."""

    prose_name = "body"
    is_confidential = True
    preview = ""
    #: What someone else saved while this text was being written.
    other_version: str | None = None

    @property
    def prose_field(self) -> forms.BoundField:
        return self[self.prose_name]

    def is_ready(self) -> bool:
        if "preview" not in self.data:
            return self.is_valid()
        for name in set(self.errors) - {self.prose_name}:
            del self.errors[name]
        try:
            typed = self.cleaned_data.get(self.prose_name, "")
            self.preview = prose.render(typed, is_confidential=self.is_confidential)
        except prose.ProseError as error:
            self.add_error(self.prose_name, str(error))
        return False

    def show_other_version(self, text: str, version: object) -> None:
        """If refused by `changed_meanwhile`, show the other text. The next send may replace it."""
        if self.has_error(NON_FIELD_ERRORS, "stale"):
            self.other_version, self.data = text, dict(self.data.items(), seen=version)
