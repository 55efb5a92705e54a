from django.urls import path

from acts.land_files import views

urlpatterns = [
    path("lands/<slug:slug>/export/", views.export_land, name="export_land"),
    path("land-files/upload/", views.import_land, name="import_land"),
    path("land-files/<slug:public_id>/", views.transfer, name="land_transfer"),
    path("land-files/<slug:public_id>/file/", views.download, name="land_file"),
]
