from typing import Self

from django.db import models

from kh_site import clock
from kh_site.ids import PublicModel


class Lane(models.TextChoices):
    """Lanes run side by side, so neither an export nor a slow mail server holds up the rest."""

    QUICK = "quick"
    MAIL = "mail"
    WEBHOOK = "webhook"
    LONG = "long"


class JobQuerySet(models.QuerySet["Job"]):
    def pending(self) -> Self:
        return self.filter(failed_at=None)

    def failed(self) -> Self:
        return self.exclude(failed_at=None)

    def troubled(self) -> Self:
        """Those that have failed at least once, and are not being tried at this moment."""
        return self.filter(lease="").exclude(error="")

    def due(self) -> Self:
        return self.pending().filter(run_at__lte=clock.now())


class Job(PublicModel):
    """Work still to do. The row goes as soon as the work is done."""

    #: The dotted path of a Celery task.
    task = models.CharField(max_length=120)
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=7, choices=Lane)
    #: A job is not queued while another with its key has yet to start.
    key = models.CharField(max_length=160, blank=True, db_index=True)
    queued_at = models.DateTimeField(default=clock.now)
    #: When it may next be claimed. While it runs, that is the end of its lease.
    run_at = models.DateTimeField(db_index=True)
    #: The mark of the worker that holds it.
    lease = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    #: Safe for the Administrator to read: never a word of the arguments.
    error = models.CharField(max_length=300, blank=True)
    failed_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    @property
    def title(self) -> str:
        return self.task.rpartition(".")[2].replace("_", " ").capitalize()

    @property
    def is_running(self) -> bool:
        return bool(self.lease) and self.run_at > clock.now()


class Schedule(models.Model):
    """When a scheduled task was last queued. It is stored, so a restart repeats and skips none."""

    task = models.CharField(max_length=120, primary_key=True)
    queued_at = models.DateTimeField()
