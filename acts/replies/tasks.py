from datetime import timedelta

from django.conf import settings

from acts.replies import mailbox
from acts.replies.models import Receipt
from kh_site import clock
from kh_site.celery import app
from kh_site.jobs.outbox import Lane, enqueue, is_pending

#: Far longer than a mail server goes on sending a copy.
KEPT_FOR = timedelta(days=180)


@app.task
def look_for_replies() -> None:
    """In the mail lane, so that a slow server holds up no other work."""
    task = "acts.replies.tasks.fetch_replies"
    if settings.MAILBOX and not is_pending(task):
        enqueue(task, lane=Lane.MAIL, key=task)


@app.task
def fetch_replies() -> None:
    if settings.MAILBOX:
        mailbox.fetch(settings.MAILBOX)


@app.task
def forget_old_receipts() -> None:
    Receipt.objects.filter(received_at__lt=clock.now() - KEPT_FOR).delete()
