from django.urls import path

from acts.home import views

urlpatterns = [path("", views.home, name="home")]
