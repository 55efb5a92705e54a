from typing import Any

from django import forms

from acts.guests.models import Guest
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.viewer import Role


class RoleForm(forms.Form):
    """For a guest who was a Creator. Any other comes in as a Player."""

    role = forms.TypedChoiceField(
        label="They come in as",
        choices=[
            (Role.CREATOR, "A Creator, who reads every secret of the Land"),
            (Role.PLAYER, "A Player"),
        ],
        coerce=Role,
        initial=Role.CREATOR,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any = None, *, guest: Guest, **options: Any) -> None:
        super().__init__(data, **options)
        if guest.role != Role.CREATOR:
            del self.fields["role"]


class OfferForm(RoleForm):
    member = forms.ModelChoiceField(
        User.objects.none(),
        to_field_name="username",
        empty_label="Choose a member",
        error_messages={"invalid_choice": "They are no longer a member. Send them a link."},
    )
    field_order = ["member", "role"]

    def __init__(self, data: Any = None, *, guest: Guest, actor: User) -> None:
        super().__init__(data, guest=guest, auto_id="offer_%s")
        field = self.fields["member"]
        assert isinstance(field, forms.ModelChoiceField)
        members = User.objects.filter(memberships__land=guest.land, is_active=True)
        self.members = field.queryset = members.exclude(pk=actor.pk).order_by("username")


class CharacterInvitationForm(forms.Form):
    guest = forms.ModelChoiceField(
        Guest.objects.none(),
        to_field_name="public_id",
        required=False,
        label="Did they write here as a guest?",
        empty_label="No, they are new to the story",
        help_text="A guest’s posts, with the secrets in them, and their other Characters come too.",
        error_messages={"invalid_choice": "That guest has been claimed meanwhile."},
    )

    def __init__(self, data: Any = None, *, character: Character) -> None:
        guests = character.land.guests.select_related("user").order_by("user__guest_name")
        super().__init__(data, initial={"guest": guests.filter(user=character.player_id).first()})
        field = self.fields["guest"]
        assert isinstance(field, forms.ModelChoiceField)
        self.guests = field.queryset = guests
