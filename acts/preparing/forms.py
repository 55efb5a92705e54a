from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import QueryDict

from acts.preparing import modifiers
from acts.preparing.models import NOTES_LIMIT, PreparedScene
from acts.preparing.writes.scenes import adventures_in
from acts.scenes.forms import body_field, privacy_field
from acts.scenes.models import Scene
from acts.scenes.models.scene import TITLE_LIMIT
from acts.scenes.pictures import held_for
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture
from kh_site.web.forms import LineField, TextField, offer
from kh_site.web.grouping import GROUP_LIMIT, GroupField, grouped
from kh_site.web.versions import VersionedForm

PICTURES_OFFERED = 50


def notes_field() -> TextField:
    return TextField(
        label="Notes",
        limit=NOTES_LIMIT,
        rows=8,
        required=False,
        help_text="Plain text for this Land’s Creators. It stays at hand at the desk.",
    )


class CastField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def __init__(self, characters: CharacterQuerySet, **options: Any) -> None:
        super().__init__(
            characters,
            required=False,
            to_field_name="public_id",
            widget=forms.CheckboxSelectMultiple,
            error_messages={"invalid_choice": "One of them can no longer be chosen. Save again."},
            **options,
        )

    def label_from_instance(self, obj: Character) -> str:
        return obj.name if obj.is_known else f"{obj.name} (unmet)"


class PreparedForm(VersionedForm):
    title = LineField(limit=TITLE_LIMIT)
    is_private = privacy_field()
    body = body_field("Opening post", rows=12)
    notes = notes_field()
    modifiers = TextField(
        label="Scene modifiers",
        limit=modifiers.TEXT_LIMIT,
        rows=2,
        required=False,
        help_text="One to a line: “Light rain −1”. One from your lists needs no number.",
    )

    safe_choices = {"is_private": ["cast"], "cast": [], "npcs": []}

    def __init__(self, data: QueryDict | None, land: Land, prepared: PreparedScene | None) -> None:
        super().__init__(data)
        self.land = land
        offered = land.characters.active().on_roster().order_by(Lower("name"), "pk")
        played = offered.exclude(player=None)
        self.fields["body"].required = False
        self.fields["is_private"].label = "Who may read it, once it is open?"
        self.fields["adventure"] = GroupField(adventures_in(land), help_text="Optional.")
        self.fields["cast"] = CastField(played, label="Characters")
        self.fields["npcs"] = CastField(
            offered.filter(player=None),
            label="NPCs",
            help_text="One whom the Players have not met stays unknown to them, here too.",
        )
        if prepared is None:
            self.unversioned = list(self.fields)
            self.initial = {"cast": [one.public_id for one in played]}
            return
        chosen = list(offered.filter(pk__in=prepared.cast.all()))
        self.initial = {
            "title": prepared.title,
            "adventure": prepared.adventure,
            "is_private": "cast" if prepared.is_private else "land",
            "cast": [one.public_id for one in chosen if not one.is_npc],
            "npcs": [one.public_id for one in chosen if one.is_npc],
            "body": prepared.opening,
            "notes": prepared.notes,
            "modifiers": modifiers.as_text(prepared.modifiers),
        }

    def clean_modifiers(self) -> list[tuple[str, int]]:
        return modifiers.read_modifiers(self.land, self.cleaned_data["modifiers"])

    def text_boxes(self) -> list[forms.BoundField]:
        return [self["body"], self["notes"], self["modifiers"]]

    def values(self) -> dict[str, Any]:
        """For `save_prepared`."""
        values = dict(self.cleaned_data)
        values["cast"] = [*values["cast"], *values.pop("npcs")]
        return values


class NotesForm(VersionedForm):
    notes = notes_field()


class HandoutForm(forms.Form):
    """Chooses among the Land's lore, and the pictures that its Creator has lately used."""

    handout = forms.ChoiceField(
        label="A lore page, or a picture that is here already",
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose what to pin."),
    )

    def __init__(self, data: QueryDict | None, viewer: Viewer, land: Land) -> None:
        super().__init__(data)
        lore = Scene.objects.visible_to(viewer).filter(land=land, kind=Scene.Kind.LORE)
        pages = list(lore.order_by(Lower("group"), Lower("title"), "pk"))
        own = Q(uploaded_by=viewer.user, portrait_of=None) | held_for(viewer)
        pictures = list(land.pictures.filter(own).order_by("-pk")[:PICTURES_OFFERED])
        self.offered: dict[str, Scene | Picture] = {one.public_id: one for one in pages}
        self.offered |= {one.public_id: one for one in pictures}
        groups = [("Pictures", [(one.public_id, one.alt[:80]) for one in pictures])]
        groups += [
            (group.name or "Lore", _lore_choices(group.items))
            for group in grouped(pages, lambda page: page.group)
        ]
        offer(self, "handout", [("", "Choose…"), *(group for group in groups if group[1])])


def _lore_choices(pages: Iterable[Scene]) -> list[tuple[str, str]]:
    return [(one.public_id, f"{one} (private)" if one.is_private else one.title) for one in pages]


class GroupingForm(forms.Form):
    is_known = forms.BooleanField(label="Players may know that they belong to it", required=False)

    def __init__(self, data: QueryDict | None, label: str, names: Iterable[str]) -> None:
        super().__init__(data)
        self.fields["name"] = GroupField(names, label=label)


class RenameForm(forms.Form):
    old = forms.ChoiceField(
        label="Present name",
        error_messages={"invalid_choice": "“%(value)s” has been renamed or emptied since."},
    )
    new = LineField(label="New name", limit=GROUP_LIMIT)

    def __init__(self, data: QueryDict | None, names: Iterable[str]) -> None:
        super().__init__(data)
        offer(self, "old", [(name, name) for name in names])
