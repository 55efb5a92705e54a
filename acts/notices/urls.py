from django.urls import path

from acts.notices import views
from acts.notices.discord import views as discord

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/read/", views.read_all, name="read_all_notices"),
    path("inbox/settings/", views.mail_settings, name="mail_settings"),
    path("inbox/<slug:public_id>/", views.open_notice, name="notice"),
    path("unsubscribe/<slug:token>/", views.unsubscribe, name="unsubscribe"),
    path("desk/lands/<slug:slug>/discord/", discord.webhook, name="discord"),
    path("administration/webhooks/", discord.allowed_hosts, name="webhook_hosts"),
]
