from django import forms
from django.http import QueryDict

from acts.chronicle.edition import Edition
from acts.chronicle.export import FORMATS
from acts.scenes.models import Scene
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


class ChronicleForm(forms.Form):
    format = forms.ChoiceField(
        choices=[(key, format.label) for key, format in FORMATS.items()],
        initial="epub",
        widget=forms.RadioSelect,
    )
    pictures = forms.BooleanField(label="Pictures and portraits", initial=True, required=False)
    ooc = forms.BooleanField(label="Out-of-character talk", required=False)
    acts = forms.BooleanField(label="The Acts, with their dice (Creators only)", required=False)
    share = forms.BooleanField(
        label="Make it a copy to share",
        required=False,
        help_text="It will hold no private passage, private scene or Act.",
    )

    def __init__(
        self, data: QueryDict | None, viewer: Viewer, land: Land, scene: Scene | None
    ) -> None:
        super().__init__(data)
        self.subject = viewer, land, scene
        if not viewer.runs(land) or (scene and not scene.is_story):
            del self.fields["acts"]
        if scene and scene.kind == Scene.Kind.TALK:
            del self.fields["ooc"]
        if not viewer.belongs_to(land) or (scene and scene.is_private):
            del self.fields["share"]

    def edition(self) -> Edition:
        chosen = self.cleaned_data
        return Edition(
            *self.subject,
            with_ooc=chosen.get("ooc", False),
            with_pictures=chosen["pictures"],
            with_acts=chosen.get("acts", False),
            is_to_share=chosen.get("share", False),
        )
