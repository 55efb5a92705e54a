from typing import Any

from django import forms

from kh_site.numbers import size_in_words
from kh_site.pictures.limits import BYTES_LIMIT
from kh_site.pictures.writes import ALT_LIMIT, ALT_MISSING
from kh_site.web.forms import LineField

# Naming the kinds makes an iPhone send a JPEG in place of its own format.
ACCEPT = "image/jpeg,image/png,image/webp,image/gif,image/avif,image/bmp"


class PictureField(forms.FileField):
    """A file for `store_picture`, which is what checks it."""

    widget = forms.FileInput
    default_error_messages = {"required": "Choose a picture.", "empty": "That file is empty."}

    def __init__(self, **options: Any) -> None:
        options.setdefault(
            "help_text", f"JPEG, PNG, WebP, GIF, AVIF or BMP, up to {size_in_words(BYTES_LIMIT)}."
        )
        super().__init__(**options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"accept": ACCEPT, "data-bytes": BYTES_LIMIT}


class PictureForm(forms.Form):
    picture = PictureField(label="Picture")
    alt = LineField(
        label="What it shows",
        limit=ALT_LIMIT,
        help_text="For readers who cannot see it.",
        error_messages={"required": ALT_MISSING},
    )
