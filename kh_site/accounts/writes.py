"""What people change about their own accounts."""

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import transaction

from kh_site.accounts.models import User


def set_preferences(*, actor: User, time_zone: str, theme: str) -> None:
    actor.time_zone, actor.theme = time_zone, theme
    actor.save(update_fields=["time_zone", "theme"])


@transaction.atomic
def set_unconfirmed_email(*, actor: User, email: str) -> None:
    """For a site with no mail, where waiting for a confirmation would be waiting for ever."""
    if User.objects.filter(email__iexact=email).exclude(pk=actor.pk).exists():
        raise ValidationError({"email": "Another account already has that address."})
    EmailAddress.objects.filter(user=actor).delete()
    EmailAddress.objects.create(user=actor, email=email, primary=True)
    actor.email = email
    actor.save(update_fields=["email"])
