from allauth.account.adapter import get_adapter
from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from acts.leaving.deleting import has_another_creator, heirs_of
from kh_site.accounts.models import User
from kh_site.lands.models import Land

HEIR = "heir-"


class DeleteForm(forms.Form):
    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data)
        self.user = user
        for land in user.kept_lands.all():
            if heirs_of(land).exists():
                self.fields[HEIR + land.slug] = _heir_field(land)
        self.fields["password"] = forms.CharField(
            label="Your password",
            strip=False,
            widget=forms.PasswordInput({"autocomplete": "current-password"}),
        )

    def clean_password(self) -> None:
        # Wrong tries count towards the same limit as signing in.
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")

    def heirs(self) -> dict[str, User | None]:
        chosen = self.cleaned_data.items()
        return {name.removeprefix(HEIR): heir for name, heir in chosen if name.startswith(HEIR)}


def _heir_field(land: Land) -> forms.Field:
    has_creator = has_another_creator(land)
    return forms.ModelChoiceField(
        heirs_of(land),
        label=f"Who is to keep {land}?",
        to_field_name="username",
        required=has_creator,
        empty_label=None if has_creator else "Nobody: leave it to be read",
        help_text=""
        if has_creator
        else "You are its only Creator. A Player who takes it over will read all its secrets.",
    )
