from datetime import timedelta

from kh_site import clock
from kh_site.celery import app
from kh_site.drafts.models import Draft

EMPTIED_KEPT_FOR = timedelta(days=60)


@app.task
def forget_emptied_drafts() -> None:
    Draft.objects.filter(text="", saved_at__lt=clock.now() - EMPTIED_KEPT_FOR).delete()
