from typing import Any

from django import forms
from django.http import QueryDict

from characters.sheets.models import MAX_RANK, Character, Written
from characters.sheets.names import NAME_LIMIT
from characters.sheets.traits import Branch
from characters.sheets.writes import abilities, belongings, portraying
from characters.species.models import Species
from kh_site import prose
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.numbers import signed
from kh_site.pictures.forms import PictureField
from kh_site.pictures.writes import ALT_LIMIT
from kh_site.web.forms import LineField, TextField, WholeNumberField
from kh_site.web.prose_form import ProseForm
from kh_site.web.versions import VersionedForm

VOICE_NAMES = ["Sea", "Amber", "Moss", "Plum", "Teal", "Rose", "Indigo", "Olive", "Slate", "Umber"]


def species_fields(land: Land) -> dict[str, forms.Field]:
    """None, in a game that has no species."""
    if not land.rules.has_species:
        return {}
    species = Species.objects.available_in(land)
    return {"species": forms.ModelChoiceField(species, to_field_name="public_id", empty_label=None)}


def player_field(land: Land) -> "forms.ModelChoiceField[User]":
    members = User.objects.filter(memberships__land=land, is_active=True).order_by("username")
    return forms.ModelChoiceField(
        members,
        to_field_name="username",
        required=False,
        label="Played by",
        empty_label="Nobody: an NPC",
    )


class IdentityForm(VersionedForm):
    """What is the Creators' to say of a Character."""

    name = LineField(limit=NAME_LIMIT)
    is_known = forms.BooleanField(
        label="The Players know of this NPC",
        required=False,
        help_text="Until they do, only Creators see the name and the sheet.",
    )

    def __init__(self, *args: Any, land: Land, character: Character | None = None) -> None:
        super().__init__(*args)
        self.fields.update(species_fields(land))
        if character is None:
            self.fields["player"] = player_field(land)
        else:
            self.initial = vars(character) | {"species": character.species}
            if not character.is_npc:
                del self.fields["is_known"]
        self.order_fields(["name", "species", "player", "is_known"])


class HandOverForm(VersionedForm):
    def __init__(self, data: Any = None, *, character: Character) -> None:
        super().__init__(data, initial={"player": character.player})
        self.fields["player"] = player_field(character.land)


class PortraitForm(forms.Form):
    picture = PictureField(label="Portrait")
    alt = LineField(
        label="What it shows",
        limit=ALT_LIMIT,
        required=False,
        help_text="For readers who cannot see it. Left empty, it is the Character’s name.",
    )


class RewriteForm(ProseForm):
    def __init__(self, data: Any, *, text: Written | None, **initial: object) -> None:
        super().__init__(data, initial={"body": text.source if text else ""} | initial)


class NoteForm(RewriteForm):
    body = TextField(limit=prose.POST_LIMIT, rows=12, required=False, label="Notes")


class DescriptionForm(RewriteForm):
    is_confidential = False

    body = TextField(limit=prose.POST_LIMIT, rows=10, required=False, label="Description")
    tagline = LineField(
        limit=portraying.TAGLINE_LIMIT,
        required=False,
        label="In a line",
        help_text="Shown on the roster: “A roof-runner who owes the wrong people.”",
    )
    voice = forms.TypedChoiceField(
        choices=list(enumerate(VOICE_NAMES)), coerce=int, widget=forms.RadioSelect
    )


class ConditionForm(forms.Form):
    prefix = "condition"

    name = LineField(limit=belongings.CONDITION_NAME_LIMIT, label="Condition")
    difficulty = WholeNumberField(
        least=-belongings.DIFFICULTY_LIMIT, most=belongings.DIFFICULTY_LIMIT, required=False
    )

    def clean_difficulty(self) -> int:
        return self.cleaned_data["difficulty"] or 0


class PossessionForm(forms.Form):
    prefix = "possession"

    name = LineField(limit=belongings.POSSESSION_NAME_LIMIT, label="Possession")


class SkillForm(VersionedForm):
    """One row of the Skills page. With no name it is blank, or removes the Skill that it was."""

    was = forms.CharField(required=False, widget=forms.HiddenInput)
    name = LineField(limit=abilities.SKILL_NAME_LIMIT, required=False, label="Skill")
    rank = WholeNumberField(least=1, most=MAX_RANK, required=False)

    def __init__(self, *args: Any, menu: list[tuple[str, str]], **options: Any) -> None:
        """With an empty `menu`, the row has no Trait."""
        super().__init__(*args, **options)
        if menu:
            self.fields["trait"] = forms.ChoiceField(choices=menu, required=False)

    def clean(self) -> None:
        typed = self.cleaned_data
        if typed.get("name"):
            if "rank" not in self.errors and not typed["rank"]:
                self.add_error("rank", "Give its Rank.")
        elif not typed.get("was") and typed.get("rank") and "name" not in self.errors:
            self.add_error("name", "Give it a name.")


class _SkillRows(forms.BaseFormSet):  # type: ignore[type-arg]
    """A sent row is checked against the Skill that it names, wherever that now stands."""

    def __init__(self, data: QueryDict | None, held: list[dict[str, Any]], **options: Any) -> None:
        super().__init__(data and data.copy(), initial=None if data else held, **options)
        self.held = {skill["name"].casefold(): skill for skill in held}

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        if not self.is_bound:
            return super().get_form_kwargs(index)
        data: Any = self.data
        was, name = (f"{self.add_prefix(str(index))}-{field}" for field in ("was", "name"))
        shown = {value.casefold() for key, value in data.items() if key.endswith("-was")}
        typed = " ".join(data.get(name, "").split()).casefold()
        if not data.get(was) and typed in self.held.keys() - shown:
            data[was] = self.held[typed]["name"]  # another Creator has added it since
        skill = self.held.get(data.get(was, "").casefold(), {})
        return super().get_form_kwargs(index) | {"initial": skill}


SkillRows: Any = forms.formset_factory(
    SkillForm,
    _SkillRows,
    extra=4,
    max_num=abilities.SKILLS_LIMIT,
    absolute_max=2 * abilities.SKILLS_LIMIT,
)


class TraitValuesForm(VersionedForm):
    def __init__(self, *args: Any, tree: Branch) -> None:
        super().__init__(*args)
        limit = abilities.TRAIT_VALUE_LIMIT
        self.names = {branch.id: f"trait-{branch.id}" for branch in tree.walk()}
        for branch in tree.walk():
            self.fields[self.names[branch.id]] = WholeNumberField(
                least=-limit,
                most=limit,
                required=False,
                label=branch.name,
                initial=signed(branch.value) if branch.is_stated else None,
            )

    def values(self) -> dict[int, int]:
        """The values typed that could be read, by Trait id."""
        typed = {pk: self.cleaned_data.get(name) for pk, name in self.names.items()}
        return {pk: value for pk, value in typed.items() if value is not None}

    def fields_of(self, branch: Branch) -> dict[str, object]:
        """The fields in the shape of the tree. An empty one shows what it inherits."""
        field = self[self.names[branch.id]]
        field.field.widget.attrs["placeholder"] = signed(branch.value)
        return {"field": field, "children": [self.fields_of(child) for child in branch.children]}
