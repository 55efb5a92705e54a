from allauth.account.auth_backends import AuthenticationBackend


class MemberBackend(AuthenticationBackend):  # type: ignore[misc]
    """Stored sessions name this class, so moving it would sign everyone out."""
