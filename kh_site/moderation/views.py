"""The Administrator's pages."""

import re

from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kh_site.accounts.models import Policy, User
from kh_site.jobs.health import is_stalled
from kh_site.jobs.models import Job
from kh_site.lands.models import Land
from kh_site.moderation import writes
from kh_site.moderation.access import (
    administrator_action,
    administrator_form,
    administrator_page,
    standing_accounts,
)
from kh_site.moderation.forms import PolicyForm, RescueForm, RightsForm, SearchForm, SuspendForm
from kh_site.moderation.log import PAGE, log_page
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest
from kh_site.web.paging import paged


@administrator_form
def site(request: SignedInRequest) -> HttpResponse:
    form = PolicyForm(initial=vars(Policy.current()))
    if request.method == "POST":
        with transaction.atomic():
            form = PolicyForm(request.POST, initial=vars(Policy.locked()))
            if form.is_valid():
                writes.set_policy(actor=request.user, **form.cleaned_data)
                messages.success(request, "Saved.")
                return redirect("administration")
    context = {
        "tab": "site",
        "form": form,
        "has_mail": settings.MAIL_IS_SET_UP,
        "has_lands": Land.objects.exists(),
        "unkept": _unkept_lands().values("name", "slug"),
        "troubled_jobs": Job.objects.troubled().count(),
        "is_stalled": is_stalled(),
    }
    return render(request, "kh_site/moderation/site.html", context)


@administrator_page
def accounts(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    found = standing_accounts().order_by(Lower("username"))
    if form.is_valid() and (words := form.cleaned_data["q"]):
        found = found.filter(Q(username__iregex=re.escape(words)) | Q(email__icontains=words))
    page = paged(found, request.GET, PAGE)
    context = {"tab": "accounts", "form": form, "page": page}
    return render(request, "kh_site/moderation/accounts.html", context)


@administrator_page
def account(request: SignedInRequest, name: str) -> HttpResponse:
    return _account_page(request, _find(name))


@administrator_action
@transaction.atomic
def rights(request: SignedInRequest, name: str) -> HttpResponse:
    # The lock that every change of rights takes, so that they stay as the form finds them.
    Policy.locked()
    account = _find(name)
    form = RightsForm(request.POST, initial=vars(account))
    if form.is_valid():
        with refusals_on(form):
            writes.set_rights(actor=request.user, account=account, **form.cleaned_data)
            if account == request.user and not account.is_administrator:
                messages.success(request, "You are no longer an Administrator.")
                return redirect("home")
            return _done(request, account, "Saved.")
    return _account_page(request, account, rights_form=form)


@administrator_action
def suspend(request: SignedInRequest, name: str) -> HttpResponse:
    account, form = _find(name), SuspendForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            writes.suspend_account(actor=request.user, account=account, **form.cleaned_data)
            return _done(request, account, f"{account} is suspended.")
    return _account_page(request, account, suspend_form=form)


@administrator_action
def restore(request: SignedInRequest, name: str) -> HttpResponse:
    account = _find(name)
    writes.restore_account(actor=request.user, account=account)
    return _done(request, account, f"{account} may sign in again.")


@administrator_action
def reset_link(request: SignedInRequest, name: str) -> HttpResponse:
    account = _find(name)
    with refusal_as_message(request):
        path = writes.make_reset_path(actor=request.user, account=account)
        request.session[f"reset-link-{account.pk}"] = request.build_absolute_uri(path)
    return redirect("administration_account", name)


@administrator_action
def two_factor_off(request: SignedInRequest, name: str) -> HttpResponse:
    account = _find(name)
    writes.turn_off_two_factor(actor=request.user, account=account)
    return _done(request, account, f"{account} now signs in with a password alone.")


@administrator_form
def rescue(request: SignedInRequest, slug: str) -> HttpResponse:
    land = get_object_or_404(Land.objects.select_related("keeper"), slug=slug)
    form = RescueForm(posted(request), land=land)
    if form.is_valid():
        with refusals_on(form):
            writes.rescue_land(actor=request.user, land=land, **form.cleaned_data)
            return _done(request, land.keeper, f"{land.keeper} now keeps {land}.")
    context = {"tab": "accounts", "form": form, "name": land.name, "keeper": land.keeper}
    return render(request, "kh_site/moderation/rescue.html", context)


@administrator_page
def log(request: SignedInRequest) -> HttpResponse:
    context = {"tab": "log", "log": log_page(request.viewer, None, request.GET.get("page"))}
    return render(request, "kh_site/moderation/log.html", context)


def _unkept_lands() -> QuerySet[Land]:
    """Those whose keeper is deleted or suspended, and that have someone left to take them."""
    lands = Land.objects.filter(keeper__is_active=False, memberships__user__is_active=True)
    return lands.distinct().order_by("name")


def _find(name: str) -> User:
    return get_object_or_404(standing_accounts(), username=name)


def _done(request: SignedInRequest, account: User, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("administration_account", account.username)


def _account_page(request: SignedInRequest, account: User, **refused: forms.Form) -> HttpResponse:
    context = {
        "tab": "accounts",
        "account": account,
        "rights_form": RightsForm(initial=vars(account)),
        "suspend_form": SuspendForm(),
        "has_two_factor": is_mfa_enabled(account),
        "kept_lands": account.kept_lands.values("name", "slug"),
        "reset_link": request.session.pop(f"reset-link-{account.pk}", None),
    }
    return render(request, "kh_site/moderation/account.html", context | refused)
