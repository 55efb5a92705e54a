from django.urls import path

from kh_site.banners import views

urlpatterns = [
    path("lands/<slug:slug>/banner/", views.banner, name="banner"),
    path("lands/<slug:slug>/settings/banner/", views.change_banner, name="change_banner"),
]
