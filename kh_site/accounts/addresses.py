"""Whether a user's mail address may be written to."""

from allauth.account.models import EmailAddress
from django.conf import settings

from kh_site.accounts.models import User


def address_to_write_to(user: User) -> str:
    """Their address, or "" until it is confirmed: a mistyped one would get their secrets."""
    in_doubt = EmailAddress.objects.filter(user=user, email__iexact=user.email, verified=False)
    return "" if in_doubt.exists() else user.email


def awaits_confirmation(user: User) -> bool:
    return bool(settings.MAIL_IS_SET_UP and user.email and not address_to_write_to(user))
