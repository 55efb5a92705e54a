from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import QuerySet
from django.http import HttpRequest

from kh_site.accounts.models import User
from kh_site.accounts.names import accounts_named
from kh_site.prepared import prepared


class MemberBackend(AuthenticationBackend):  # type: ignore[misc]
    """Stored sessions name this class, so moving it would sign everyone out."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> Any:
        if typed := credentials.get("username"):
            names = list(accounts_named(typed).values_list("username", flat=True))
            credentials["username"] = names[0] if len(names) == 1 else typed
        return super().authenticate(request, **credentials)

    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _user(user_id)), None)


@prepared
def _user(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)
