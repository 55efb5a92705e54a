from django.urls import path

from kh_site.drafts import views

urlpatterns = [
    path("drafts/save/", views.autosave, name="save_draft"),
    path("drafts/discard/", views.discard, name="discard_draft"),
]
