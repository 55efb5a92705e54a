from django.urls import path

from acts.push import views

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker, name="service_worker"),
    path("devices/new/", views.add_device, name="add_device"),
    path("devices/<slug:public_id>/", views.change_device, name="change_device"),
]
