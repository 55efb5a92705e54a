from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q

from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.outbound.addresses import URL_LIMIT
from kh_site.sharing.codes import land_with
from kh_site.sharing.kinds import kind_of
from kh_site.sharing.models import DESCRIPTION_LIMIT, NAME_LIMIT, Audience, Shareable
from kh_site.web.forms import LineField, TextField
from kh_site.web.versions import VersionedForm


class DescribeForm(VersionedForm):
    name = LineField(limit=NAME_LIMIT)
    description = TextField(
        limit=DESCRIPTION_LIMIT,
        rows=3,
        required=False,
        help_text="Other Creators read this in the library, if you share it.",
    )


class AddressForm(forms.Form):
    url = LineField(
        limit=URL_LIMIT,
        label="Link",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off", "inputmode": "url"}),
        help_text="One that a Creator made on their sharing page, or the address of a JSON export.",
    )


class ShareForm(VersionedForm):
    audience = forms.ChoiceField(
        label="Who finds it in the library",
        widget=forms.RadioSelect,
        choices=[
            (Audience.NOBODY, "Nobody"),
            (Audience.ALL, "All Creators"),
            (Audience.CHOSEN, "Chosen Lands"),
        ],
    )
    lands = forms.ModelMultipleChoiceField(
        Land.objects.none(),
        label="Chosen Lands",
        required=False,
        to_field_name="slug",
        widget=forms.CheckboxSelectMultiple,
    )
    code = LineField(
        limit=100,
        label="Sharing code of a Land that is not listed",
        required=False,
        help_text="A members-only Land’s Creators find theirs at the foot of the library.",
    )

    def __init__(self, data: Any, *, viewer: Viewer, work: Shareable) -> None:
        chosen = list(work.shared_with.all())
        super().__init__(data, initial={"audience": work.audience, "lands": chosen})
        kind = kind_of(work)
        self.game = kind.land_of(work).game
        known = Q(pk__in=Land.objects.listed_for(viewer)) | Q(pk__in=[land.pk for land in chosen])
        # A members-only follower stays nameless, so it is not offered here.
        lands = Land.objects.filter(known, game=self.game).exclude(pk=kind.land_of(work).pk)
        field: Any = self.fields["lands"]
        field.queryset = lands

    def clean_code(self) -> Land | None:
        if not (code := self.cleaned_data["code"]):
            return None
        if not (land := land_with(code)):
            raise ValidationError("No Land has that code. Ask its Creator to copy it again.")
        if land.game != self.game:
            raise ValidationError(f"That Land plays another game, {land.rules.title}.")
        return land

    @property
    def chosen(self) -> list[Land]:
        return [land for land in (*self.cleaned_data["lands"], self.cleaned_data["code"]) if land]
