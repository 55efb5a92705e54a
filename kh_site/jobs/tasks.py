from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore

from kh_site import clock
from kh_site.celery import app
from kh_site.jobs import mail
from kh_site.jobs.models import Job, Lane
from kh_site.web import once
from kh_site.web.models import SpentKey

FAILED_KEPT_FOR = timedelta(days=30)
#: Unsent mail may hold a reset link, and is stale by now in any case.
FAILED_MAIL_KEPT_FOR = timedelta(days=3)


@app.task
def send_account_mail(message: dict[str, Any]) -> None:
    mail.deliver(mail.unpack(message))


@app.task
def forget_old_form_keys() -> None:
    SpentKey.objects.filter(spent_at__lt=clock.now() - once.KEPT_FOR).delete()


@app.task
def forget_expired_sessions() -> None:
    SessionStore.clear_expired()


@app.task
def forget_failed_jobs() -> None:
    now = clock.now()
    Job.objects.filter(failed_at__lt=now - FAILED_KEPT_FOR).delete()
    Job.objects.filter(failed_at__lt=now - FAILED_MAIL_KEPT_FOR, lane=Lane.MAIL).delete()
