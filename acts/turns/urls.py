from django.urls import path

from acts.turns import views

urlpatterns = [
    path("away/", views.away, name="away"),
    path("away/<slug:public_id>/", views.away, name="change_absence"),
    path("away/<slug:public_id>/end/", views.come_back, name="come_back"),
    path("desk/scenes/<slug:public_id>/nudge/", views.nudge, name="nudge"),
    path("desk/scenes/<slug:public_id>/deadline/", views.deadline, name="deadline"),
    path("desk/characters/<slug:public_id>/away/", views.mark_away, name="mark_away"),
    path("desk/lands/<slug:slug>/pulse/", views.pulse, name="pulse"),
]
