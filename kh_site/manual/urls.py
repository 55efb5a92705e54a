from django.urls import path

from kh_site.manual import views

urlpatterns = [
    path("help/", views.page, name="help"),
    path("help/<slug:name>/", views.page, name="help_page"),
]
