"""What the Administrator allows."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from kh_site.accounts.models import Policy, User
from kh_site.lands.models import Invitation

INVITATION = "invitation"


def may_found_land(user: User) -> bool:
    if not user.is_active:
        return False
    if user.is_administrator:
        return True
    founding = Policy.current().founding
    is_chosen = founding == Policy.Founding.CHOSEN and user.is_founder
    return is_chosen or founding == Policy.Founding.ANYONE


def hold_invitation(response: HttpResponse, token: str) -> HttpResponse:
    """Let this visitor sign up on a site that is by invitation.

    It is a cookie, since saving a session would wait for the write lock.
    """
    is_secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(INVITATION, token, secure=is_secure, httponly=True, samesite="Lax")
    return response


def invitation_held(request: HttpRequest) -> Invitation | None:
    """The one whose link this visitor has opened."""
    # Release 1.0 kept it in the session.
    token = request.COOKIES.get(INVITATION) or request.session.get(INVITATION, "")
    return Invitation.objects.live().filter(token=token).first() if token.isprintable() else None


def why_sign_up_is_closed(request: HttpRequest) -> str | None:
    """What to tell this visitor, or None if they may sign up."""
    if not User.objects.exists():
        return (
            "This site has no Administrator yet. If it is yours, open the link that the server "
            "printed when it started."
        )
    rule = Policy.current().sign_up
    if rule == Policy.SignUp.NOBODY:
        return "This site is not taking new accounts at the moment."
    if rule == Policy.SignUp.INVITED and not invitation_held(request):
        return "This site is by invitation. Ask a Creator for a link to their Land, and open that."
    return None
