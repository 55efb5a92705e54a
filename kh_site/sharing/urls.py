from django.urls import path

from kh_site.sharing import link_views, remote_views, views

WORK = "library/<slug:kind>/<slug:public_id>/"
LINK = "shared/<slug:kind>/<slug:token>/"

urlpatterns = [
    path("library/", views.library, name="library"),
    path("library/<slug:kind>/from/<slug:slug>/", remote_views.add, name="remote_add"),
    path("library/<slug:kind>/remote/<slug:public_id>/", remote_views.show, name="remote"),
    path(LINK, link_views.linked, name="linked"),
    path(f"{LINK}export.<slug:form>", link_views.linked, name="linked_export"),
    path(f"{WORK}link/", link_views.change_link, name="library_link"),
    path(WORK, views.offer, name="library_offer"),
    path(f"{WORK}share/", views.share, name="library_share"),
    path(f"{WORK}stop-following/", views.stop_following, name="library_stop_following"),
]
