from django.urls import path

from kh_site.jobs import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("administration/jobs/", views.jobs, name="jobs"),
    path("administration/jobs/test-mail/", views.send_test_mail, name="send_test_mail"),
    path("administration/jobs/retry/", views.retry, name="retry_jobs"),
    path("administration/jobs/<slug:public_id>/retry/", views.retry, name="retry_job"),
    path("administration/jobs/<slug:public_id>/discard/", views.discard, name="discard_job"),
]
