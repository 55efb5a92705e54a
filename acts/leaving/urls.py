from django.urls import path

from acts.leaving import views

urlpatterns = [
    path("accounts/data/", views.data, name="account_data"),
    path("accounts/data/file/", views.data_file, name="account_data_file"),
    path("accounts/delete/", views.delete, name="account_delete"),
]
