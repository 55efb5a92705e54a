"""The authentication backend. Stored sessions name it, so its path stays."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import F, QuerySet

from kh_site.accounts.models import User
from kh_site.prepared import prepared


class MemberBackend(AuthenticationBackend):  # type: ignore[misc]
    """Loads the signed-in user and their roles in one query, as every page needs both."""

    def get_user(self, user_id: int) -> User | None:
        rows = _with_roles(user_id)
        if not rows or not self.user_can_authenticate(rows[0]):
            return None
        user: User = rows[0]
        vars(user)["roles_when_loaded"] = {row.land_id: row.role for row in rows if row.role}
        return user


@prepared
def _with_roles(user_id: int) -> QuerySet[Any]:
    users = User.objects.filter(pk=user_id)
    return users.annotate(land_id=F("memberships__land"), role=F("memberships__role"))
