from django.urls import path

from acts.composer import views

urlpatterns = [
    path("drafts/", views.drafts, name="drafts"),
    path("lands/<slug:slug>/names/", views.names, name="names"),
    path("lands/<slug:slug>/pictures/", views.add_picture, name="add_picture"),
    path("pictures/<slug:public_id>/", views.picture, name="picture"),
]
