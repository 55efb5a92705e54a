from acts.scenes.writes.redrawing import redraw_some
from kh_site.celery import app
from kh_site.jobs.outbox import enqueue

REDRAWN_AT_ONCE = 50


@app.task
def redraw_old_passages() -> None:
    """A batch at a time, so that other jobs take their turns between."""
    if redraw_some(REDRAWN_AT_ONCE):
        task = "acts.scenes.tasks.redraw_old_passages"
        enqueue(task, key=task)
