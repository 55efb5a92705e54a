from datetime import timedelta

from acts.scenes.pictures import NOT_HELD
from kh_site import clock
from kh_site.celery import app
from kh_site.drafts.models import Draft
from kh_site.pictures.models import Picture

UNUSED_KEPT_FOR = timedelta(days=30)


@app.task
def forget_unused_pictures() -> None:
    """Delete old uploads that no passage, portrait, banner, pin, prepared scene or draft shows."""
    unused = Picture.objects.filter(
        NOT_HELD, uploaded_at__lt=clock.now() - UNUSED_KEPT_FOR, passages=None, portrait_of=None
    )
    for picture in unused:
        drafts = Draft.objects.filter(user=picture.uploaded_by_id, text__contains=picture.public_id)
        if not drafts.exists() and unused.filter(pk=picture.pk).delete()[0]:
            picture.file.delete(save=False)
