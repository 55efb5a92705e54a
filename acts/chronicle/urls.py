from django.urls import path

from acts.chronicle import feed, views

urlpatterns = [
    path("lands/<slug:slug>/chronicle/", views.land_chronicle, name="land_chronicle"),
    path("lands/<slug:slug>/feed/", feed.feed, name="land_feed"),
    path("scenes/<slug:public_id>/chronicle/", views.scene_chronicle, name="scene_chronicle"),
    path("chronicles/<slug:public_id>/", views.export, name="export"),
    path("chronicles/<slug:public_id>/file/", views.export_file, name="export_file"),
]
