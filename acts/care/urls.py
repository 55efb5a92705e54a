from django.urls import path

from acts.care.views import moderation, reports, requests

urlpatterns = [
    path("posts/<slug:public_id>/report/", requests.report, name="report_post"),
    path("scenes/<slug:public_id>/pause/", requests.pause, name="pause"),
    path("posts/<slug:public_id>/hide/", moderation.hide, name="hide_post"),
    path("desk/lands/<slug:slug>/care/", moderation.care, name="care"),
    path("desk/pauses/<slug:public_id>/", moderation.heed, name="heed_pause"),
    path("administration/reports/", reports.reports, name="reports"),
    path("reports/<slug:public_id>/", reports.report, name="report"),
    path(
        "reports/<slug:public_id>/pictures/<slug:picture_id>/",
        reports.picture,
        name="reported_picture",
    ),
]
