"""What the Administrator allows."""

from kh_site.accounts.models import User


def may_found_land(user: User) -> bool:
    return user.is_active
