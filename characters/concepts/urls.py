from django.urls import path

from characters.concepts import views
from characters.concepts.directory import directory

urlpatterns = [
    path("lands/", directory, name="directory"),
    path("lands/<slug:slug>/apply/", views.apply, name="apply"),
    path("lands/<slug:slug>/concepts/", views.of_land, name="concepts"),
    path("concepts/<slug:public_id>/", views.concept, name="concept"),
    path("concepts/<slug:public_id>/revise/", views.revise, name="concept_revise"),
    path("concepts/<slug:public_id>/approve/", views.approve, name="concept_approve"),
    path("concepts/<slug:public_id>/reconsider/", views.reconsider, name="concept_reconsider"),
]
