from typing import Any

from django import forms

from kh_site.accounts.models import Policy, User
from kh_site.lands.models import Land, Membership
from kh_site.web.forms import LineField
from kh_site.web.versions import VersionedForm

REASON_LIMIT = 500


class PolicyForm(VersionedForm):
    sign_up = forms.ChoiceField(
        label="Who may sign up", choices=Policy.SignUp.choices, widget=forms.RadioSelect
    )
    founding = forms.ChoiceField(
        label="Who may found a Land",
        choices=Policy.Founding.choices,
        widget=forms.RadioSelect,
        help_text="Choose people one by one under Accounts. Lands that exist are not affected.",
    )


class SearchForm(forms.Form):
    q = LineField(label="Name or e-mail address", limit=254, required=False)


class RightsForm(VersionedForm):
    is_administrator = forms.BooleanField(
        label="Administrator",
        required=False,
        help_text="May do all that you can do here. It gives no sight into any Land.",
    )
    is_founder = forms.BooleanField(
        label="Chosen to found Lands",
        required=False,
        help_text="Counts while only chosen people may found a Land.",
    )


class SuspendForm(forms.Form):
    reason = LineField(limit=REASON_LIMIT, help_text="For the log. They are not shown it.")


class HeirField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Membership) -> str:
        return f"{obj.user} ({obj.get_role_display()})"


class RescueForm(forms.Form):
    heir = HeirField(
        Membership.objects.none(),
        to_field_name="public_id",
        label="New keeper",
        empty_label="Choose a member",
        help_text="A Player becomes a Creator, and can then read every secret of the Land.",
    )
    reason = LineField(limit=REASON_LIMIT, help_text="For the log.")

    def __init__(self, *args: Any, land: Land, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        members = land.memberships.filter(user__is_active=True).exclude(user=land.keeper)
        self.heirs = members.select_related("user").order_by("role", "user__username")
        self.fields["heir"].queryset = self.heirs  # type: ignore[attr-defined]

    def clean_heir(self) -> User:
        membership: Membership = self.cleaned_data["heir"]
        return membership.user
