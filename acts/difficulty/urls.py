from django.urls import path

from acts.difficulty.views import find

urlpatterns = [
    path("desk/lands/<slug:slug>/difficulty/find/", find.find, name="difficulty_find"),
]
