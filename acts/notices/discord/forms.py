from django import forms

from kh_site.web.forms import LineField, TextField
from kh_site.web.versions import VersionedForm


class WebhookForm(VersionedForm):
    #: The address is never shown. The page says instead which connection it saw.
    unversioned = ("url",)

    url = LineField(
        label="Webhook address",
        limit=500,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false", "inputmode": "url"}),
    )
    sends_prose = forms.BooleanField(
        label="Send the result’s text, and not only a link",
        required=False,
        help_text="Everyone in the channel can read it, whether or not they are in the Land.",
    )


class HostsForm(VersionedForm):
    hosts = TextField(
        label="Hosts that may be called",
        limit=5_000,
        rows=6,
        required=False,
        help_text="One to a line, with a port if it needs one. Calls use https, unless a line "
        "starts with http://. An empty list turns webhooks off.",
    )
