"""Where django-allauth asks how this site behaves."""

import re
import unicodedata
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import passthrough_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from kh_site.accounts.addresses import address_to_write_to
from kh_site.accounts.models import User
from kh_site.accounts.names import accounts_named
from kh_site.accounts.policy import why_sign_up_is_closed
from kh_site.web.forms import check_length

NAME_LIMIT = 30
PASSWORD_LIMIT = 1_000
NAME = re.compile(r"[^\W_][\w.-]*")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        "email_password_mismatch": "That address and password do not match.",
        "username_taken": "Someone already has that name. If it is you, sign in.",
        "email_taken": "An account already has that address. Sign in, or reset its password.",
        "too_many_login_attempts": "Too many wrong tries. Wait five minutes, then try again.",
        "enter_current_password": "That is not your current password.",
        "incorrect_password": "That is not your password.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return why_sign_up_is_closed(request) is None

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = unicodedata.normalize("NFKC", username)
        check_length(name, NAME_LIMIT)
        if not NAME.fullmatch(name):
            raise ValidationError(
                "Use letters, digits, full stops, hyphens and underscores, with no spaces, "
                "and start with a letter or a digit."
            )
        if not shallow and accounts_named(name).exists():
            raise self.validation_error("username_taken")
        return name

    def clean_password(self, password: str, user: Any = None) -> str:
        check_length(password, PASSWORD_LIMIT)
        super().clean_password(password, user)
        return password

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError as error:
            # A double click: both requests found the name free while the password was hashed.
            messages.info(request, f"The account {user} has just been made. If by you, sign in.")
            login = passthrough_next_redirect_url(request, reverse("account_login"), "next")
            raise ImmediateHttpResponse(redirect(login)) from error
        return user

    def should_send_confirmation_mail(
        self, request: HttpRequest, email_address: Any, signup: bool
    ) -> bool:
        return bool(settings.MAIL_IS_SET_UP)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if settings.MAIL_IS_SET_UP:
            super().send_mail(template_prefix, email, context)

    def send_notification_mail(
        self, template_prefix: str, user: User, context: Any = None, email: str | None = None
    ) -> None:
        # These give the user's network address and browser.
        if email or address_to_write_to(user):
            super().send_notification_mail(template_prefix, user, context, email)

    def confirm_email(self, request: HttpRequest, email_address: Any) -> bool:
        """Or the owner of a mistyped address could confirm it, and then reset the password."""
        if request.user != email_address.user:
            raise ImmediateHttpResponse(redirect(request.path))
        return bool(super().confirm_email(request, email_address))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("profile")
