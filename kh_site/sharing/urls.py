from django.urls import path

from kh_site.sharing import views

WORK = "library/<slug:kind>/<slug:public_id>/"

urlpatterns = [
    path("library/", views.library, name="library"),
    path(WORK, views.offer, name="library_offer"),
    path(f"{WORK}share/", views.share, name="library_share"),
    path(f"{WORK}stop-following/", views.stop_following, name="library_stop_following"),
]
