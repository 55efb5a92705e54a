from django.urls import path

from acts.games.kingdoms import views

urlpatterns = [
    path("desk/scenes/<slug:public_id>/roll/", views.roll, name="kingdoms_roll"),
    path("desk/scenes/<slug:public_id>/odds/", views.odds, name="kingdoms_odds"),
    path("desk/scenes/<slug:public_id>/throwaway/", views.throwaway, name="kingdoms_throwaway"),
    path("desk/acts/<slug:public_id>/correct/", views.correct, name="kingdoms_correct"),
    path("desk/acts/<slug:public_id>/natural/", views.natural, name="kingdoms_natural"),
]
