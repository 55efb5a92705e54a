"""A guest writer's place passes to an account."""

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.guests.models import Guest
from acts.guests.writes import links_to_users, lock_guests
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


@transaction.atomic
def claim_as_own(*, actor: User, guest: Guest) -> None:
    """A Creator says that the guest is themselves. They could read its secrets already."""
    require_creator(actor, guest.land)
    _take_place(guest, actor)


def _take_place(guest: Guest, user: User) -> None:
    lock_guests(guest.land)
    if not Guest.objects.filter(pk=guest.pk).exists():
        raise ValidationError(f"{guest} has been claimed already.")
    for rows, field in links_to_users():
        rows.filter(**{field: guest.user}).update(**{field: user})
    User.objects.filter(pk=guest.user_id).delete()
