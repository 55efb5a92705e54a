import shutil

from acts.stories.models import KEPT_FOR, UNBEGUN, State, StoryImport
from acts.stories.staged import all_folders
from acts.stories.work import read_upload, work_for
from acts.stories.writes import queue_work
from kh_site import clock
from kh_site.celery import app
from kh_site.memory import large_work

#: After this long the job queues itself again, so that exports get their turn in the lane.
SECONDS_AT_A_TIME = 15.0


@app.task
def import_story(story_import: int) -> None:
    if (found := StoryImport.objects.filter(pk=story_import).first()) is None:
        return
    if found.state == State.READING:
        upload = found.folder.upload
        with large_work("files"):
            read_upload(found, [upload] if upload.is_dir() else [])
    elif found.state in (State.WRITING, State.UNDOING) and work_for(found, SECONDS_AT_A_TIME):
        queue_work(found)


@app.task
def clear_old_uploads() -> None:
    """Delete abandoned uploads, since they hold every secret of their story."""
    before = clock.now() - KEPT_FOR
    StoryImport.objects.filter(state__in=UNBEGUN, uploaded_at__lt=before).delete()
    busy = StoryImport.objects.exclude(state__in=[State.DONE, State.UNDONE])
    wanted = set(busy.filter(worked_at__gte=before).values_list("public_id", flat=True))
    # An upload's folder is made just before its row.
    lately = clock.now().timestamp() - 3600
    for folder in all_folders().glob("*"):
        if folder.name not in wanted and folder.stat().st_mtime < lately:
            shutil.rmtree(folder, ignore_errors=True)
