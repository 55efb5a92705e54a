"""django-allauth's forms in this site's words, and the profile."""

from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.http import HttpRequest

from kh_site.accounts.addresses import address_to_write_to
from kh_site.accounts.models import User
from kh_site.accounts.time_zones import known_or_utc, zones_by_region
from kh_site.web.versions import VersionedForm

GOOD_PASSWORD = "Ten characters or more. A few unrelated words make a good one."
NEW_PASSWORD = {
    "password1": ("New password", GOOD_PASSWORD),
    "password2": ("New password, again", ""),
}


class Reworded(forms.Form):
    #: A label and a line of help, by field.
    wording: dict[str, tuple[str, str]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (label, help_text) in self.wording.items():
            field = self.fields[name]
            field.label, field.help_text = label, help_text
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs["autocapitalize"] = "none"


class SignInForm(Reworded, allauth.LoginForm):  # type: ignore[misc]
    wording = {"login": ("Name or e-mail address", ""), "password": ("Password", "")}


class SignUpForm(Reworded, allauth.SignupForm):  # type: ignore[misc]
    wording = {
        "username": ("Name", "What other writers will call you. Your Characters get their own."),
        "email": ("E-mail address (optional)", "Other writers never see it."),
        "password1": ("Password", GOOD_PASSWORD),
        "password2": ("Password, again", ""),
    }

    time_zone = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.MAIL_IS_SET_UP:
            self.fields["email"].help_text += " Without one you cannot reset your own password."

    def signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone = known_or_utc(self.cleaned_data["time_zone"])
        user.save(update_fields=["time_zone"])


class ChangeEmailForm(Reworded, allauth.AddEmailForm):  # type: ignore[misc]
    wording = {"email": ("New address", "")}


class ChangePasswordForm(Reworded, allauth.ChangePasswordForm):  # type: ignore[misc]
    wording = {"oldpassword": ("Current password", ""), **NEW_PASSWORD}


class StillYouForm(Reworded, allauth.ReauthenticateForm):  # type: ignore[misc]
    wording = {"password": ("Password", "")}


class SetPasswordForm(Reworded, allauth.SetPasswordForm):  # type: ignore[misc]
    wording = NEW_PASSWORD


class AskForResetForm(Reworded, allauth.ResetPasswordForm):  # type: ignore[misc]
    wording = {"email": ("E-mail address", "")}
    users: list[User]

    def clean_email(self) -> str:
        """An unconfirmed address may be a stranger's, so it is answered as an unknown one is."""
        email: str = super().clean_email()
        self.users = [u for u in self.users if address_to_write_to(u).lower() == email.lower()]
        return email


class ResetPasswordForm(Reworded, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    wording = NEW_PASSWORD


class ProfileForm(VersionedForm):
    time_zone = forms.ChoiceField(
        choices=zones_by_region, help_text="Every time and deadline is shown in this zone."
    )
    theme = forms.ChoiceField(choices=User.Theme.choices, widget=forms.RadioSelect)
