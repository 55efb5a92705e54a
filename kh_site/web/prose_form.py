"""The base form for text with one audience."""

from django import forms

from kh_site import prose
from kh_site.unlocked import unlocked_if_long
from kh_site.web.versions import VersionedForm


class ProseForm(VersionedForm):
    """Drawn by `_prose_box.html`. Sent by its Preview button, it is never ready to be saved."""

    prose_name = "body"
    is_confidential = True
    preview = ""

    @property
    def prose_field(self) -> forms.BoundField:
        return self[self.prose_name]

    def is_ready(self) -> bool:
        if "preview" not in self.data:
            return self.is_valid()
        for name in set(self.errors) - {self.prose_name}:
            if not self.has_error(name, "stale"):
                del self.errors[name]
        try:
            typed = self.cleaned_data.get(self.prose_name, "")
            self.preview = unlocked_if_long(
                prose.render, typed, is_confidential=self.is_confidential
            )
        except prose.ProseError as error:
            self.add_error(self.prose_name, str(error))
        return False
