from django.urls import include, path, re_path

from kh_site.moderation import views

ACCOUNT = [
    path("", views.account, name="administration_account"),
    path("rights/", views.rights, name="administration_rights"),
    path("suspend/", views.suspend, name="administration_suspend"),
    path("restore/", views.restore, name="administration_restore"),
    path("reset-link/", views.reset_link, name="administration_reset_link"),
    path("two-factor-off/", views.two_factor_off, name="administration_two_factor_off"),
]

urlpatterns = [
    path("administration/", views.site, name="administration"),
    path("administration/accounts/", views.accounts, name="administration_accounts"),
    re_path(r"^administration/accounts/(?P<name>[^/\x00]+)/", include(ACCOUNT)),
    path("administration/lands/<slug:slug>/", views.rescue, name="administration_rescue"),
    path("administration/log/", views.log, name="administration_log"),
]
