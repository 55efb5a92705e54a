"""What an Administrator does. Each leaves a line in the log."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from kh_site import clock
from kh_site.accounts.models import Policy, User
from kh_site.accounts.sessions import end_sessions
from kh_site.lands.models import Invitation, Land
from kh_site.lands.standing import settle_standing
from kh_site.lands.viewer import Role
from kh_site.lands.writes import hand_over_land
from kh_site.moderation.access import require_administrator
from kh_site.moderation.log import record


@transaction.atomic
def set_policy(*, actor: User, sign_up: str, founding: str) -> None:
    policy = _take_turn(actor)
    if sign_up != policy.sign_up:
        record(actor=actor, action=f"set who may sign up to “{Policy.SignUp(sign_up).label}”")
    if founding != policy.founding:
        label = Policy.Founding(founding).label
        record(actor=actor, action=f"set who may found a Land to “{label}”")
    policy.sign_up, policy.founding = sign_up, founding
    policy.save()


@transaction.atomic
def suspend_account(*, actor: User, account: User, reason: str) -> None:
    """They are signed out everywhere at once. What they wrote stays."""
    _take_turn(actor)
    if account.pk == actor.pk:
        raise ValidationError("You cannot suspend yourself.")
    active = User.objects.filter(pk=account.pk, is_active=True)
    if active.update(is_active=False, suspended_at=clock.now()):
        # With a link of their own they could come straight back under a new name.
        Invitation.objects.filter(created_by=account).delete()
        record(actor=actor, action="suspended", subject=account, reason=reason)
        end_sessions(account)
        settle_standing("account_suspended", actor=actor, user=account)


@transaction.atomic
def restore_account(*, actor: User, account: User) -> None:
    _take_turn(actor)
    suspended = User.objects.filter(pk=account.pk, suspended_at__isnull=False)
    if suspended.update(is_active=True, suspended_at=None):
        record(actor=actor, action="restored", subject=account)
        # A suspension by release 1.0 left them stored.
        end_sessions(account)
        settle_standing("account_restored", actor=actor, user=account)


@transaction.atomic
def set_rights(*, actor: User, account: User, is_administrator: bool, is_founder: bool) -> None:
    _take_turn(actor)
    account.refresh_from_db()
    others = User.objects.filter(is_active=True, is_administrator=True).exclude(pk=account.pk)
    if not is_administrator and not others.exists():
        raise ValidationError(
            {"is_administrator": "The site needs an Administrator. Make another one first."}
        )
    for right, had, has in [
        ("an Administrator’s rights", account.is_administrator, is_administrator),
        ("the right to found Lands", account.is_founder, is_founder),
    ]:
        if had != has:
            action = f"gave {right} to" if has else f"took {right} from"
            record(actor=actor, action=action, subject=account)
    account.is_administrator, account.is_founder = is_administrator, is_founder
    account.save(update_fields=["is_administrator", "is_founder"])


@transaction.atomic
def make_reset_path(*, actor: User | None, account: User) -> str:
    """The path of a link that sets a new password, once. No actor means the server's shell."""
    if actor:
        _take_turn(actor)
    if not account.is_active:
        raise ValidationError(f"{account} is suspended, and could not sign in with a new password.")
    record(actor=actor, action="made a password reset link for", subject=account)
    key = default_token_generator.make_token(account)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(account), key])


@transaction.atomic
def turn_off_two_factor(*, actor: User | None, account: User) -> None:
    """For someone who has lost both their phone and their recovery codes."""
    if actor:
        _take_turn(actor)
    if Authenticator.objects.filter(user=account).delete()[0]:
        record(actor=actor, action="turned off two-factor sign-in for", subject=account)


@transaction.atomic
def rescue_land(*, actor: User, land: Land, heir: User, reason: str) -> None:
    """Hand on a Land whose keeper has vanished. With no Creator left to ask, a Player will do."""
    _take_turn(actor)
    heirs = land.memberships.filter(user=heir, user__is_active=True)
    if not heirs.update(role=Role.CREATOR):
        raise ValidationError({"heir": f"{heir} is not a member of {land}."})
    hand_over_land(actor=actor, land=land, heir=heir)
    record(actor=actor, action=f"handed {land} to", subject=heir, reason=reason)


def _take_turn(actor: User) -> Policy:
    """One at a time, so that two Administrators cannot each remove the other."""
    policy = Policy.locked()
    require_administrator(actor)
    return policy
