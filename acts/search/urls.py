from django.urls import path

from acts.search import views

urlpatterns = [path("search/", views.search, name="search")]
