from django.urls import include, path

from acts.guests import joining, views

GUEST = [
    path("", views.guest, name="guest"),
    path("invite/", views.invite, name="invite_guest"),
    path("offer/", views.offer, name="offer_guest"),
    path("claim/", views.claim, name="claim_guest"),
]

urlpatterns = [
    path("lands/<slug:slug>/guests/<slug:public_id>/", include(GUEST)),
    path("characters/<slug:public_id>/invite/", views.invite_to_play, name="invite_to_play"),
    path("play/<slug:token>/", joining.invitation, name="personal_invitation"),
]
