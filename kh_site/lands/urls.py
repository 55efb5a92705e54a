from django.urls import path

from kh_site.lands import member_views as people
from kh_site.lands import views

urlpatterns = [
    path("lands/new/", views.found, name="found_land"),
    path("lands/<slug:slug>/settings/", views.settings, name="land_settings"),
    path("lands/<slug:slug>/members/", people.members, name="members"),
    path("lands/<slug:slug>/members/<slug:public_id>/remove/", people.remove, name="remove_member"),
    path(
        "lands/<slug:slug>/members/<slug:public_id>/keep/", people.hand_over, name="hand_over_land"
    ),
    path("lands/<slug:slug>/invitations/", people.invite, name="invite"),
    path(
        "lands/<slug:slug>/invitations/<slug:public_id>/", people.revoke, name="revoke_invitation"
    ),
    path("join/<slug:token>/", people.invitation, name="invitation"),
]
