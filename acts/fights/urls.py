from django.urls import include, path

from acts.fights import views

in_fight = [
    path("", views.fight, name="fight"),
    path("begin/", views.begin, name="fight_begin"),
    path("table/", views.table, name="fight_table"),
    path("sums/", views.sums, name="fight_sums"),
    path("turn/", views.turn, name="fight_turn"),
    path("down/<slug:character_id>/", views.down, name="fight_down"),
]

urlpatterns = [path("desk/scenes/<slug:public_id>/fight/", include(in_fight))]
