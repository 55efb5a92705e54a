import secrets
import time
from dataclasses import asdict
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from acts.chronicle.edition import Edition
from acts.chronicle.export import write_export
from acts.chronicle.models import CHOICES, Export
from acts.notices.sending import notify
from acts.scenes.models import Passage
from kh_site import clock
from kh_site.jobs.outbox import Lane, enqueue, is_pending
from kh_site.lands.viewer import Viewer

#: Past any of these, a chronicle is made by a job.
POSTS_AT_ONCE = 500
PICTURES_AT_ONCE = 12
HTML_AT_ONCE = 5_000_000
#: For each account, and for all the visitors of a Land together.
EXPORTS_PER_HOUR = 20
PROGRESS_SECONDS = 0.5


def is_long(edition: Edition) -> bool:
    if edition.size > POSTS_AT_ONCE:
        return True
    passages = Passage.objects.filter(post__in=edition.posts, is_current=True)
    passages = passages.addressed_to(edition.viewer)
    if passages.aggregate(size=Sum(Length("html"), default=0))["size"] > HTML_AT_ONCE:
        return True
    shown = passages.exclude(pictures=None).values("pictures")
    return edition.with_pictures and shown.distinct().count() > PICTURES_AT_ONCE


@transaction.atomic
def request_export(*, edition: Edition, format: str, ticket: str = "") -> Export:
    """Queue a chronicle for its viewer, unless the same one is already on its way."""
    user = edition.viewer.owner
    asked = {
        "user": user,
        "ticket": "" if user else ticket,
        "land": edition.land,
        "scene": edition.scene,
        "format": format,
        **{choice: getattr(edition, choice) for choice in CHOICES},
    }
    twin = Export.objects.filter(file="", **asked).last()
    if twin and is_pending(twin.job_key):
        return twin
    lately = Export.objects.filter(user=user, asked_at__gt=clock.now() - timedelta(hours=1))
    if (lately if user else lately.filter(land=edition.land)).count() >= EXPORTS_PER_HOUR:
        who = "You have" if user else "Visitors have"
        raise ValidationError(
            f"{who} asked for {EXPORTS_PER_HOUR} long chronicles within an hour, which is this "
            f"site’s limit. {'Try' if user else 'Sign in, or try'} again later."
        )
    export = Export.objects.create(posts=edition.size, **asked)
    task = "acts.chronicle.tasks.build_export"
    enqueue(task, {"export_id": export.pk}, lane=Lane.LONG, key=export.job_key)
    return export


def build(export: Export) -> None:
    """Make the file, as its reader may see the story now. It holds no lock while it works."""
    unfinished = Export.objects.filter(pk=export.pk, file="")
    edition = export.edition(Viewer(export.user))
    last_told = -PROGRESS_SECONDS

    def tell_progress(done: int) -> None:
        nonlocal last_told
        if time.monotonic() - last_told >= PROGRESS_SECONDS:
            unfinished.update(posts_done=done)
            last_told = time.monotonic()

    edition.on_progress = tell_progress
    with write_export(edition, export.format) as file:
        export.file.save(f"{secrets.token_hex(16)}.{export.format}", File(file), save=False)
    with transaction.atomic():
        is_wanted = unfinished.update(file=export.file.name, contents=asdict(edition.contents))
        if is_wanted and export.user:
            notify(to=[export.user], title="Your chronicle is ready", url=export.get_absolute_url())
    if not is_wanted:
        export.file.delete(save=False)


def clear_away(exports: QuerySet[Export]) -> None:
    for export in exports.defer("contents"):
        export.file.delete(save=False)
        export.delete()
