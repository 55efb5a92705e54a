from django.urls import path

from acts.links import views

urlpatterns = [
    path("lands/<slug:slug>/links/", views.targets, name="link_targets"),
    path("characters/<slug:public_id>/card/", views.character_card, name="character_card"),
    path("characters/<slug:public_id>/mentions/", views.character_mentions, name="mentions"),
    path("scenes/<slug:public_id>/card/", views.lore_card, name="lore_card"),
    path("scenes/<slug:public_id>/mentions/", views.lore_mentions, name="lore_mentions"),
]
