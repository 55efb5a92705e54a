from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

KEPT_FOR = timedelta(days=1)


class TransferQuerySet(models.QuerySet["Transfer"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A person's own. An export holds every secret, so they must still keep its Land."""
        if viewer.owner is None:
            return self.none()
        is_allowed = Q(is_import=True) | Q(land__keeper=viewer.owner)
        return self.filter(is_allowed, user=viewer.owner, touched_at__gt=clock.now() - KEPT_FOR)

    def unfinished(self) -> Self:
        return self.filter(ended_at=None)


class Transfer(PublicModel):
    """A Land on its way into a file, or out of one."""

    is_import = models.BooleanField()
    # Never CASCADE: a row must outlive these, so that its file is still cleared away.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="transfers")
    #: For an import, the Land that it is filling.
    land = models.ForeignKey(Land, models.SET_NULL, null=True, related_name="transfers")
    file = models.FileField(upload_to="land-files", blank=True)
    #: The importer says that they are the keeper who made the file.
    claims_keeper = models.BooleanField(default=False)

    asked_at = models.DateTimeField(default=clock.now)
    #: When it last made progress.
    touched_at = models.DateTimeField(default=clock.now)
    percent = models.PositiveSmallIntegerField(default=0)
    ended_at = models.DateTimeField(null=True)
    #: Why it was refused, if it was.
    refusal = models.TextField(blank=True)
    #: What its person should know of a Land that was carried all the same.
    remark = models.TextField(blank=True)

    objects = TransferQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("land_transfer", args=[self.public_id])

    @property
    def job_key(self) -> str:
        return f"land-file:{self.pk}"

    @property
    def kept_until(self) -> datetime:
        return self.touched_at + KEPT_FOR

    @property
    def file_name(self) -> str:
        assert self.land is not None
        return f"{self.land.slug}-{self.asked_at:%Y-%m-%d}.land.zip"
