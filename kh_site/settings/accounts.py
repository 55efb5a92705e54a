"""Signing up and signing in."""

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["kh_site.lands.backend.MemberBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

# Players post a few times a week, often from a phone, and should not have to sign in each time.
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
ACCOUNT_SESSION_REMEMBER = True

_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_validators}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
]

ACCOUNT_ADAPTER = "kh_site.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "kh_site.accounts.forms.SignInForm",
    "signup": "kh_site.accounts.forms.SignUpForm",
    "add_email": "kh_site.accounts.forms.ChangeEmailForm",
    "change_password": "kh_site.accounts.forms.ChangePasswordForm",
    "reauthenticate": "kh_site.accounts.forms.StillYouForm",
    "set_password": "kh_site.accounts.forms.SetPasswordForm",
    "reset_password": "kh_site.accounts.forms.AskForResetForm",
    "reset_password_from_key": "kh_site.accounts.forms.ResetPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# Not by a mailed code, whose pages `accounts/urls.py` leaves out.
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
# Every try counts, and a whole club may sign up from one room.
ACCOUNT_RATE_LIMITS = {"signup": "60/h/ip"}

MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Kingdoms and Honor"
MFA_TOTP_TOLERANCE = 1
# A site with no mail can confirm no address.
MFA_ALLOW_UNVERIFIED_EMAIL = True
