from django.urls import path

from acts.demo import views

urlpatterns = [path("demo/enter/<slug:account>/", views.enter, name="demo_enter")]
