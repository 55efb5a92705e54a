from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acts.demo.stage import ACCOUNTS, BUSY
from kh_site.accounts.models import User
from kh_site.web.http import Request


@require_POST
def enter(request: Request, account: str) -> HttpResponse:
    if not settings.DEMO or account not in (*ACCOUNTS, BUSY):
        raise Http404
    user = get_object_or_404(User, username=account, is_active=True)
    login(request, user, backend=settings.AUTHENTICATION_BACKENDS[0])
    return redirect("home")
