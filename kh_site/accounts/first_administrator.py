"""The one-time link that opens an empty site."""

import secrets

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from kh_site.accounts.models import Policy, User
from kh_site.moderation.log import record


@transaction.atomic
def first_administrator_path() -> str | None:
    """The link's path, the same until it is used. None once the site has an account."""
    if User.objects.exists():
        return None
    policy = Policy.locked()
    policy.first_token = policy.first_token or secrets.token_urlsafe(32)
    policy.save()
    return reverse("first_administrator", args=[policy.first_token])


def opens_the_site(policy: Policy, token: str) -> bool:
    return constant_time_compare(token, policy.first_token) and not User.objects.exists()


def make_first_administrator(*, policy: Policy, user: User) -> None:
    """`policy` has been locked since before the account was made."""
    policy.first_token = ""
    policy.save()
    user.is_administrator = True
    user.save(update_fields=["is_administrator"])
    record(actor=user, action="opened the site, as its first Administrator")
