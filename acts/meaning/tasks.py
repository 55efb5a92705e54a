import logging
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import locks

from acts.meaning.backlog import entries_due, forget_outdated, orders_due
from acts.meaning.catching_up import work_until
from acts.meaning.installed import Model, ModelError, model_in_use
from acts.meaning.models import LastRun
from acts.meaning.process import ModelProcess
from acts.meaning.stored import catch_up_soon
from kh_site import clock
from kh_site.celery import app
from kh_site.jobs.outbox import Later
from kh_site.memory import one_at_a_time

logger = logging.getLogger(__name__)

#: Then it queues again, behind any export.
SECONDS_AT_ONCE = 20
REST_AFTER_FAILURE = timedelta(minutes=5)


@app.task
def check_for_unread_text() -> None:
    """Finds what no write announced: a new model, a restored backup, a changed Skill."""
    model = model_in_use()
    forget_outdated(model)
    if model:
        has_worked = LastRun.objects.filter(model=model.fingerprint, error="").exists()
        if not has_worked or orders_due(model) or entries_due(model).exists():
            catch_up_soon()


@app.task
def match_by_meaning() -> None:
    model = model_in_use()
    if model is None or _has_just_failed(model):
        return
    # One model at a time on a machine, however many workers it has.
    with Path(settings.DATA_DIR, "model.lock").open("a") as file:
        if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            raise Later(clock.now() + timedelta(seconds=2))
        forget_outdated(model)
        with one_at_a_time("meaning"):
            _run(model)


def _has_just_failed(model: Model) -> bool:
    failed = LastRun.objects.filter(model=model.fingerprint).exclude(error="")
    return failed.filter(ended_at__range=(clock.now() - REST_AFTER_FAILURE, clock.now())).exists()


def _run(model: Model) -> None:
    error = ""
    try:
        with closing(ModelProcess(model)) as process:
            if not LastRun.objects.filter(model=model.fingerprint, error="").exists():
                process.embed(["Light rain"])  # so that "it works" is said only once it has
            if not work_until(time.monotonic() + SECONDS_AT_ONCE, process):
                catch_up_soon()
    except ModelError as fault:
        error = str(fault)
        logger.warning("%s Suggestions come from words alone meanwhile.", error)
    LastRun.objects.update_or_create(
        model=model.fingerprint, defaults={"ended_at": clock.now(), "error": error}
    )
