from django import forms
from django.conf import settings

from kh_site.numbers import size_in_words


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Land file",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
        help_text=f"The ZIP as it was exported, up to {size_in_words(settings.MAX_UPLOAD_BYTES)}. "
        "The host can import a larger one.",
        error_messages={"required": "Choose a Land file.", "empty": "That file is empty."},
    )
    claims_keeper = forms.BooleanField(
        label="I am the keeper who exported it",
        required=False,
        help_text="Their posts and rulings become yours. Otherwise they come in as a guest too.",
    )
