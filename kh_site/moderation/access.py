"""Who may use the pages and the writes of the administration."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponseBase

from kh_site.accounts.models import User
from kh_site.web.http import SignedInRequest

View = Callable[..., HttpResponseBase]


def administrator_required(view: View) -> View:
    """To anyone else who is signed in, the page does not exist."""

    @wraps(view)
    def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_administrator:
            raise Http404
        return view(request, *args, **kwargs)

    return login_required(guarded)


def require_administrator(actor: User) -> None:
    # Asked afresh: another Administrator may have just taken the right away.
    if not User.objects.filter(pk=actor.pk, is_active=True, is_administrator=True).exists():
        raise PermissionDenied("Only an Administrator may do that.")


def standing_accounts() -> QuerySet[User]:
    """Every account but the deleted ones."""
    return User.objects.filter(Q(is_active=True) | Q(suspended_at__isnull=False))
