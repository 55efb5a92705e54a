from typing import Any, cast

from allauth.account import views as allauth
from allauth.account.stages import LoginStageController
from allauth.account.utils import complete_signup
from allauth.mfa.base import views as allauth_mfa
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from kh_site.accounts.addresses import awaits_confirmation
from kh_site.accounts.first_administrator import make_first_administrator, opens_the_site
from kh_site.accounts.forms import ChangeEmailForm, ProfileForm, SignUpForm
from kh_site.accounts.models import Policy
from kh_site.accounts.policy import invitation_held, why_sign_up_is_closed
from kh_site.accounts.writes import set_preferences, set_unconfirmed_email
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import Request, SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def profile(request: SignedInRequest) -> HttpResponse:
    user = request.user
    lock_if_sent(request, user)
    form = ProfileForm(posted(request), initial={"time_zone": user.time_zone, "theme": user.theme})
    if form.is_valid():
        set_preferences(actor=user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("profile")
    context = {
        "form": form,
        "has_two_factor": is_mfa_enabled(user),
        "awaits_confirmation": awaits_confirmation(user),
    }
    return render(request, "kh_site/accounts/profile.html", context)


@signed_in_form
def email(request: SignedInRequest) -> HttpResponse:
    if settings.MAIL_IS_SET_UP:
        return cast(HttpResponse, allauth.email(request))
    form = ChangeEmailForm(user=request.user, data=posted(request))
    if form.is_valid():
        with refusals_on(form):
            set_unconfirmed_email(actor=request.user, email=form.cleaned_data["email"])
            messages.success(request, "Your address is changed.")
            return redirect("profile")
    return render(request, "account/email_change.html", {"form": form, "no_mail": True})


@require_http_methods(["GET", "HEAD", "POST"])
def reset_password(request: Request) -> HttpResponse:
    if settings.MAIL_IS_SET_UP:
        return cast(HttpResponse, allauth.password_reset(request))
    return render(request, "kh_site/accounts/reset_without_mail.html")


@require_http_methods(["GET", "HEAD", "POST"])
def second_factor(request: Request) -> HttpResponse:
    """The page that asks for a code. If none is wanted any more, signing in starts again."""
    stage = LoginStageController.enter(request, "mfa_authenticate")
    if stage and not is_mfa_enabled(stage.login.user):
        messages.info(request, "Two-factor sign-in is now off. Sign in with your password alone.")
        return cast(HttpResponse, stage.abort())
    return cast(HttpResponse, allauth_mfa.authenticate(request))


class SignUp(allauth.SignupView):  # type: ignore[misc]
    def get_context_data(self, **given: Any) -> Any:
        return super().get_context_data(invitation=invitation_held(self.request), **given)

    def closed(self) -> HttpResponse:
        cause = why_sign_up_is_closed(self.request)
        return render(self.request, "account/signup_closed.html", {"cause": cause})


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def first_administrator(request: Request, token: str) -> HttpResponse:
    if not opens_the_site(Policy.current(), token):
        raise Http404
    form = SignUpForm(posted(request))
    if not form.is_valid():
        return render(request, "kh_site/accounts/first_administrator.html", {"form": form})
    with transaction.atomic():
        policy = Policy.locked()
        if not opens_the_site(policy, token):
            raise Http404
        user = form.save(request)
        make_first_administrator(policy=policy, user=user)
    return cast(HttpResponse, complete_signup(request, user, None, reverse("administration")))
