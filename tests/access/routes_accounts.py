from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret

from kh_site.accounts.models import Policy
from kh_site.moderation.log import record
from tests.access.table import ADMINISTRATOR, ANYONE, CREATOR, CREATOR2, SIGNED_IN, Route
from tests.support.cast import make_user

MAIL = {"MAIL_IS_SET_UP": True, "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}


def plant(world):
    world.lodger = make_user("lodger")
    world.lodger.email = world.secret("lodgersaddress", ADMINISTRATOR) + "@example.com"
    world.lodger.save()
    address = EmailAddress.objects.create(user=make_user("newcomer"), email="new@example.com")
    world.confirmation_key = EmailConfirmationHMAC(address).key
    world.reset_key = [
        user_pk_to_url_str(world.lodger),
        default_token_generator.make_token(world.lodger),
    ]
    TOTP.activate(world.creator2, generate_totp_secret())
    RecoveryCodes.activate(world.creator2)
    Policy.objects.update_or_create(pk=1, defaults={"first_token": "spent"})
    for land, reason in [
        (None, world.secret("sitelogreason", ADMINISTRATOR)),
        (world.land, world.secret("landlogreason", CREATOR)),
    ]:
        record(actor=world.creator, action="warned", land=land, subject=world.lodger, reason=reason)


def both(name, who, **more):
    return Route(name, get=who, post=who, **more)


def lodger(world):
    return ["lodger"]


ROUTES = [
    both("account_login", ANYONE),
    both("account_logout", ANYONE),
    both("account_signup", ANYONE),
    Route("account_inactive", get=ANYONE),
    both("account_reset_password", ANYONE, case="no-mail"),
    both("account_reset_password", ANYONE, case="mail", settings=MAIL),
    Route("account_reset_password_done", get=ANYONE),
    both("account_reset_password_from_key", ANYONE, args=lambda world: world.reset_key),
    Route("account_reset_password_from_key_done", get=ANYONE),
    Route("account_email_verification_sent", get=ANYONE),
    both("account_confirm_email", ANYONE, args=lambda world: [world.confirmation_key]),
    both("account_email", SIGNED_IN, case="no-mail"),
    both("account_email", SIGNED_IN, case="mail", settings=MAIL),
    both("account_change_password", SIGNED_IN),
    both("account_set_password", SIGNED_IN),
    both("account_reauthenticate", SIGNED_IN),
    both("profile", SIGNED_IN),
    Route("first_administrator", args=lambda world: ["spent"]),
    Route("mfa_index", get=SIGNED_IN),
    # With no sign-in under way, these send everyone on.
    both("mfa_authenticate", ANYONE),
    both("mfa_reauthenticate", SIGNED_IN),
    both("mfa_activate_totp", SIGNED_IN),
    Route("mfa_view_recovery_codes", get=CREATOR2),
    both("mfa_generate_recovery_codes", SIGNED_IN),
    both("mfa_download_recovery_codes", CREATOR2, is_page=False),
    both("mfa_deactivate_totp", CREATOR2),
    both(
        "administration", ADMINISTRATOR, data=lambda _: {"sign_up": "nobody", "founding": "chosen"}
    ),
    Route("administration_accounts", get=ADMINISTRATOR),
    Route("administration_account", args=lodger, get=ADMINISTRATOR),
    Route(
        "administration_rights",
        args=lodger,
        post=ADMINISTRATOR,
        data=lambda _: {"is_administrator": "on"},
    ),
    Route(
        "administration_suspend", args=lodger, post=ADMINISTRATOR, data=lambda _: {"reason": "Spam"}
    ),
    Route("administration_restore", args=lodger, post=ADMINISTRATOR),
    Route("administration_reset_link", args=lodger, post=ADMINISTRATOR),
    Route("administration_two_factor_off", args=lodger, post=ADMINISTRATOR),
    both("administration_rescue", ADMINISTRATOR, args=lambda world: [world.land.slug]),
    Route("administration_log", get=ADMINISTRATOR),
]
