from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.scenes.models import Scene
from acts.scenes.models.scene import TITLE_LIMIT
from characters.sheets.models import Character
from kh_site import prose
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import LineField, TextField, offer
from kh_site.web.grouping import GroupField
from kh_site.web.versions import VersionedForm, shown_field, shown_number


def body_field(label: str, rows: int = 10) -> TextField:
    """The text of a post, for the composer."""
    return TextField(
        label=label,
        limit=prose.POST_LIMIT,
        rows=rows,
        error_messages={"required": "Write something first."},
    )


def privacy_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="Who may read it?",
        choices=[("land", "Everyone who can read the Land"), ("cast", "Its Characters only")],
        coerce=lambda choice: choice == "cast",
        initial="land",
        widget=forms.RadioSelect,
        help_text="Creators can always read it.",
    )


def group_fields(land: Land, kind: str) -> dict[str, forms.Field]:
    """For Creators. Table talk has no groups."""
    if kind == Scene.Kind.TALK:
        return {}
    field = GroupField(
        land.scenes.filter(kind=kind).group_names(),
        label="Adventure" if kind == Scene.Kind.STORY else "Group",
        help_text="Optional. Whoever may read this sees the name.",
    )
    return {"group": field}


class ReplyForm(forms.Form):
    """An order, or a word out of character, at the foot of a scene."""

    character = forms.ChoiceField(
        label="Write as",
        required=False,
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "That Character cannot act in this scene now."},
    )
    body = body_field("Your order", rows=8)

    safe_choices: dict[str, list[str]] = {"character": []}

    def __init__(self, *args: Any, characters: Sequence[Character], **options: Any) -> None:
        super().__init__(*args, **options)
        self.characters = {character.public_id: character for character in characters}
        offer(self, "character", [(key, one.name) for key, one in self.characters.items()])
        field = self.fields["character"]
        field.initial = next(iter(self.characters), None)
        if len(characters) < 2:
            field.widget = forms.HiddenInput()
        if len(characters) == 1:
            self.fields["body"].label = f"What does {characters[0].name} do?"
        elif not characters:
            self.fields["body"].label = "Say something out of character"

    def chosen_character(self) -> Character:
        if len(self.characters) == 1:
            return next(iter(self.characters.values()))
        if not self.characters:
            raise forms.ValidationError("You have no Character who can act in this scene.")
        if not self.cleaned_data["character"]:
            raise forms.ValidationError("Choose which of your Characters acts.")
        return self.characters[self.cleaned_data["character"]]


class OpeningForm(forms.Form):
    title = LineField(limit=TITLE_LIMIT)
    is_private = privacy_field()
    cast = forms.ModelMultipleChoiceField(
        Character.objects.none(),
        label="Characters",
        required=False,
        to_field_name="public_id",
        widget=forms.CheckboxSelectMultiple,
    )
    body = body_field("Opening post", rows=12)

    safe_choices = {"is_private": ["cast"], "cast": []}

    def __init__(self, *args: Any, land: Land, kind: Scene.Kind, **options: Any) -> None:
        super().__init__(*args, **options)
        self.kind = kind
        cast = self.fields["cast"]
        assert isinstance(cast, forms.ModelMultipleChoiceField)
        cast.queryset = playable = land.characters.active().exclude(player=None)
        if kind == Scene.Kind.STORY:
            cast.initial = [character.public_id for character in playable]
        if kind == Scene.Kind.LORE:
            self.fields["body"].label = "Text"
            cast.help_text = "With “Its Characters only”. Tick nobody to keep it for the Creators."
        self.fields.update(group_fields(land, kind))
        if kind == Scene.Kind.STORY:
            # Not a private scene's, whose Adventure the Players may not know of.
            latest = land.scenes.stories().filter(is_private=False).order_by("pk").last()
            self.fields["group"].initial = latest and latest.group

    def clean_cast(self) -> Any:
        """Nobody acts in lore, so Characters are ticked there only to name its readers."""
        cast = self.cleaned_data["cast"]
        if self.kind == Scene.Kind.LORE and cast and not self.cleaned_data.get("is_private"):
            raise forms.ValidationError(
                "You chose Characters, but also that everyone reads it. Change one or the other."
            )
        return cast


class ThreadForm(forms.Form):
    """Table talk: for everyone, as an announcement, or in private."""

    title = LineField(limit=TITLE_LIMIT)
    is_private = forms.ChoiceField(
        label="Who is it for?", required=False, initial="land", widget=forms.RadioSelect
    )
    members = forms.MultipleChoiceField(
        label="In private, with",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick nobody to write to the Creators. They can read every private thread.",
        error_messages={"invalid_choice": "Someone whom you chose has left this Land."},
    )
    #: For programs, which may name the Characters of a private thread, as for a scene.
    cast = forms.ModelMultipleChoiceField(
        Character.objects.none(), required=False, to_field_name="public_id"
    )
    body = body_field("Opening post", rows=12)

    safe_choices = {"is_private": ["cast"], "members": []}

    def __init__(self, *args: Any, land: Land, viewer: Viewer, **options: Any) -> None:
        super().__init__(*args, **options)
        others = User.objects.filter(memberships__land=land, is_active=True)
        self.people = {one.username: one for one in others if one != viewer.user}
        audiences = {"land": "Everyone who can read the Land"}
        if viewer.runs(land):
            audiences["announcement"] = "Everyone, as an announcement: each member is told"
        audiences["cast"] = "The Creators, or members that I choose"
        offer(self, "is_private", audiences.items())
        played = defaultdict(list)
        for player, name in land.characters.active().values_list("player", "name"):
            played[player].append(name)
        members = [
            (key, f"{one} ({', '.join(played[one.pk])})" if played[one.pk] else str(one))
            for key, one in sorted(self.people.items(), key=lambda pair: pair[0].casefold())
        ]
        offer(self, "members", members)
        if viewer.runs(land):
            cast = self.fields["cast"]
            assert isinstance(cast, forms.ModelMultipleChoiceField)
            cast.queryset = land.characters.active().exclude(player=None)

    def clean_members(self) -> list[User]:
        if self.cleaned_data["members"] and self.cleaned_data.get("is_private") != "cast":
            raise forms.ValidationError(
                "You chose members, but also that everyone reads it. Change one or the other."
            )
        return [self.people[name] for name in self.cleaned_data["members"]]


class SceneForm(VersionedForm):
    title = LineField(limit=TITLE_LIMIT)
    is_private = privacy_field()

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        privacy = "cast" if scene.is_private else "land"
        initial = {"title": scene.title, "is_private": privacy, "group": scene.group}
        super().__init__(data, initial=initial)
        self.fields.update(group_fields(scene.land, scene.kind))
        self.order_fields(["title", "group"])
        self.fields["is_private"].disabled = scene.members.exists()


class EditForm(forms.Form):
    body = body_field("Text", rows=14)
    seal_history = forms.BooleanField(
        label="Keep the earlier versions from other readers",
        required=False,
        help_text="For a slip that gave something away. Creators can still read them.",
    )

    def __init__(self, *args: Any, version: int, **options: Any) -> None:
        super().__init__(*args, **options)
        #: The version that the writer has seen. A story so far that is yet to be written is 0.
        self.version = shown_number(self.data, "post") if self.is_bound else version

    def shown(self) -> SafeString:
        return SafeString() if self.version is None else shown_field("post", self.version)
