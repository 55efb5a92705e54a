"""Who may use the pages and the writes of the administration."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponseBase

from kh_site.accounts.models import User
from kh_site.web.http import SignedInRequest, View, signed_in_action, signed_in_form, signed_in_page


def _for_administrators(signed_in: Callable[[View], View], view: View) -> View:
    @wraps(view)
    def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # To anyone else who is signed in, the page does not exist.
        if request.user.is_authenticated and not request.user.is_administrator:
            raise Http404
        return signed_in(view)(request, *args, **kwargs)

    return guarded


administrator_page = partial(_for_administrators, signed_in_page)
administrator_form = partial(_for_administrators, signed_in_form)
administrator_action = partial(_for_administrators, signed_in_action)


def require_administrator(actor: User) -> None:
    # Asked afresh: another Administrator may have just taken the right away.
    if not User.objects.filter(pk=actor.pk, is_active=True, is_administrator=True).exists():
        raise PermissionDenied("Only an Administrator may do that.")


def standing_accounts() -> QuerySet[User]:
    """Every account but the deleted ones."""
    return User.objects.filter(Q(is_active=True) | Q(suspended_at__isnull=False))
