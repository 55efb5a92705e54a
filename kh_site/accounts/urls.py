from allauth.account.urls import urlpatterns as allauth_routes
from django.urls import include, path

from kh_site.accounts import views

OURS = [
    path("profile/", views.profile, name="profile"),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("email/", views.email, name="account_email"),
    path("password/reset/", views.reset_password, name="account_reset_password"),
    path("2fa/authenticate/", views.second_factor, name="mfa_authenticate"),
    path("first/<slug:token>/", views.first_administrator, name="first_administrator"),
]
# Signing in by a mailed code is not offered, so its pages are not served.
THEIRS = [
    route
    for route in allauth_routes
    if route.name not in {ours.name for ours in OURS} and not str(route.name).endswith("_code")
]

urlpatterns = [
    path("accounts/", include(OURS + THEIRS)),
    path("accounts/2fa/", include("allauth.mfa.urls")),
]
