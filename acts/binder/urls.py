from django.urls import path

from acts.binder import views

urlpatterns = [path("desk/scenes/<slug:public_id>/binder/", views.binder, name="binder")]
