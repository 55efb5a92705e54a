from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from acts.stories.outline import Name, SceneOutline
from acts.stories.plan import Access, Cast, Casting, Kind, SceneChoice
from acts.stories.reading.records import Choices
from characters.sheets.models import Character
from characters.sheets.names import NAME_LIMIT, fault_in
from kh_site.accounts.time_zones import zones_by_region
from kh_site.prose.names import Names, fold
from kh_site.web.forms import LineField
from kh_site.web.grouping import GroupField
from kh_site.web.versions import VersionedForm, version_of

PLAYER_LIMIT = 80
READERS_LIMIT = 2_000


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        one = super().clean
        return [one(file) for file in data or [None]]


class UploadForm(forms.Form):
    # A browser's saved page can come with empty files beside it.
    files = _FilesField(  # type: ignore[assignment]
        allow_empty_file=True, error_messages={"required": "Choose a file first."}
    )


class ChoicesForm(forms.Form):
    time_zone = forms.ChoiceField(
        label="Their time zone",
        required=False,
        choices=lambda: [("", "Guess"), *zones_by_region().items()],
    )
    date_order = forms.ChoiceField(
        label="03/04 is",
        required=False,
        choices=[("", "Guess"), ("day-first", "3 April"), ("month-first", "March 4")],
    )

    def __init__(self, data: Any, chosen: dict[str, str | None]) -> None:
        super().__init__(data, initial=chosen)
        for field in self.fields.values():
            # They stand beside the dates, but go with whichever button is pressed.
            field.widget.attrs["form"] = "begin"

    @property
    def is_new(self) -> bool:
        return any(name in self.data for name in self.changed_data)

    def choices(self) -> Choices:
        return Choices(**{name: value or None for name, value in self.cleaned_data.items()})


class BeginForm(forms.Form):
    def __init__(self, data: Any, cast: Cast, adventures: list[str]) -> None:
        super().__init__(data, initial={"me": cast.plan.me, "adventure": cast.plan.adventure})
        self.fields["me"] = forms.ChoiceField(
            label="Which writer are you?",
            required=False,
            choices=[("", "None of them"), *((writer, writer) for writer in cast.writers)],
            help_text="Their posts become yours. The rest are guests until you invite them.",
        )
        self.fields["adventure"] = GroupField(
            adventures,
            label="Adventure (optional)",
            help_text="A name to gather these scenes under, in the order of the story.",
        )


class _RowsForm(VersionedForm):
    """A few fields for each row of a page, named by the row's key so that its place is free."""

    def add_row(self, key: str, initial: Sequence[str], **fields: forms.Field) -> None:
        for (name, field), value in zip(fields.items(), initial, strict=True):
            self.fields[self.field_name(key, name)] = field
            self.initial[self.field_name(key, name)] = value

    def field_name(self, key: str, name: str) -> str:
        return f"{name}-{version_of(key)}"

    def row(self, key: str, *names: str) -> dict[str, forms.BoundField]:
        return {name: self[self.field_name(key, name)] for name in names}

    def value(self, key: str, name: str) -> str:
        return str(self.cleaned_data.get(self.field_name(key, name), ""))


def _suggested(limit: int, options: str) -> LineField:
    box = forms.TextInput({"list": options, "autocomplete": "off"})
    return LineField(limit=limit, required=False, widget=box)


class NamesForm(_RowsForm):
    def __init__(
        self, data: Any, cast: Cast, names: Sequence[Name], roster: dict[str, Character]
    ) -> None:
        super().__init__(data)
        self.names, self.roster = names, roster
        self.castings: dict[str, Casting] = {}
        for name in names:
            self.add_row(
                name.key,
                cast.plan.castings[name.key],
                kind=forms.ChoiceField(choices=Kind),
                character=_suggested(NAME_LIMIT, "characters"),
                player=_suggested(PLAYER_LIMIT, "writers"),
            )

    def rows(self) -> list[dict[str, object]]:
        return [{"name": one, **self.row(one.key, *Casting._fields)} for one in self.names]

    def clean(self) -> None:
        for name in self.names:
            casting = Casting(*(self.value(name.key, field) for field in Casting._fields))
            self.castings[name.key] = casting
            box = self.field_name(name.key, "character")
            is_new_kind = casting.kind != self.initial[self.field_name(name.key, "kind")]
            is_checked = casting.is_character and box not in self.errors
            if is_checked and (fault := self._fault(casting, is_new_kind=is_new_kind)):
                self.add_error(box, fault)

    def _fault(self, casting: Casting, *, is_new_kind: bool) -> str | None:
        here = self.roster.get(fold(casting.character))
        if here and here.player and is_new_kind and casting.kind == Kind.NPC:
            return (
                f"{here} is played by {here.player}. Choose “{Kind.PLAYED.label}”, or another name."
            )
        return fault_in(casting.character)


class ScenesForm(_RowsForm):
    def __init__(self, data: Any, cast: Cast, scenes: Sequence[SceneOutline]) -> None:
        super().__init__(data)
        self.scenes, self.characters = scenes, list(cast.characters.values())
        self.choices: dict[str, SceneChoice] = {}
        for scene in scenes:
            readers = ", ".join(one.name for one in cast.scene_readers(scene.key))
            self.add_row(
                scene.key,
                [cast.plan.scenes[scene.key].access, readers],
                access=forms.ChoiceField(choices=Access),
                readers=_suggested(READERS_LIMIT, "characters"),
            )

    def clean(self) -> None:
        known = Names({one.name: number for number, one in enumerate(self.characters)})
        for scene in self.scenes:
            access, typed = self.value(scene.key, "access"), self.value(scene.key, "readers")
            box = self.field_name(scene.key, "readers")
            try:
                is_private = access == Access.PRIVATE
                numbers = sorted(known.audience(typed)) if typed and is_private else []
            except ValueError as error:
                self.add_error(box, str(error))
                continue
            if typed != self.initial[box] and typed and access == Access.OPEN:
                self.add_error(box, "Choose “Private” too, or everyone would read this scene.")
            readers = [self.characters[number].names[0].key for number in numbers]
            if any(
                self.field_name(scene.key, one) in self.changed_data for one in SceneChoice._fields
            ):
                self.choices[scene.key] = SceneChoice(access, readers)


class ReviewForm(forms.Form):
    """The passages are ticked one by one in `parts`, or all that the page showed with `all`."""

    all = forms.BooleanField(required=False)
    verdict = forms.ChoiceField(choices=[(one, one) for one in ("everyone", "named", "keep")])

    def __init__(self, data: Any, characters: Sequence[Character]) -> None:
        super().__init__(data)
        self.characters = characters

    def ticked(self) -> list[str]:
        data: Any = self.data
        return list(data.getlist("listed" if self.cleaned_data.get("all") else "parts"))

    def readers(self) -> list[Character]:
        data: Any = self.data
        return [one for one in self.characters if one.public_id in data.getlist("readers")]

    def clean(self) -> None:
        verdict = self.cleaned_data.get("verdict")
        if not self.ticked():
            raise ValidationError("Tick a passage first.")
        if verdict == "named" and not self.readers():
            raise ValidationError("Tick the Characters who are to read it.")
        if verdict == "everyone" and self.readers():
            raise ValidationError("You ticked Characters, so nothing was shown to everyone.")
