from datetime import timedelta

from kh_site import clock
from kh_site.celery import app
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.sharing.models import Remote
from kh_site.sharing.remote import REFRESH, followed, previews, refresh

PREVIEW_KEPT_FOR = timedelta(days=1)
#: Refreshes are spread out, so that a run of slow sites does not hold up their lane.
SPREAD = timedelta(minutes=10)
LONG_FAILING = timedelta(days=1)
LONG_FAILING_GAP = timedelta(hours=6)


@app.task
def queue_refreshes() -> None:
    now = clock.now()
    previews().filter(added_at__lt=now - PREVIEW_KEPT_FOR).delete()
    due = followed().exclude(
        trouble_since__lt=now - LONG_FAILING, checked_at__gt=now - LONG_FAILING_GAP
    )
    ids = list(due.values_list("pk", flat=True))
    for number, pk in enumerate(ids):
        delay = SPREAD * number / len(ids)
        enqueue(REFRESH, {"remote": pk}, lane=Lane.WEBHOOK, delay=delay, key=f"refresh:{pk}")


@app.task
def refresh_followed(remote: int) -> None:
    if found := Remote.objects.filter(pk=remote).first():
        refresh(found)
