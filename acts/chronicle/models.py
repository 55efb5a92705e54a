from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse

from acts.chronicle.contents import Contents
from acts.chronicle.edition import Edition
from acts.scenes.models import Scene
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, readable_land
from kh_site.lands.viewer import Viewer

KEPT_FOR = timedelta(days=1)
#: What an Export remembers of the Edition that was asked for, under the same names.
CHOICES = ("with_ooc", "with_pictures", "with_acts", "is_to_share")


class ExportQuerySet(models.QuerySet["Export"]):
    def visible_to(self, viewer: Viewer, ticket: str = "") -> Self:
        """A reader's own. A visitor is known by the `ticket` in their session."""
        live = self.filter(readable_land(viewer), asked_at__gt=clock.now() - KEPT_FOR)
        if viewer.owner:
            return live.filter(user=viewer.owner)
        return live.filter(user=None, ticket=ticket) if ticket else self.none()


class Export(PublicModel):
    """A chronicle too long to make while its reader waits."""

    # Never CASCADE: a row must outlive these, so that its file is still cleared away.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="exports")
    land = models.ForeignKey(Land, models.SET_NULL, null=True, related_name="+")
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="+")
    ticket = models.CharField(max_length=32, blank=True)
    format = models.CharField(max_length=4)
    with_ooc = models.BooleanField()
    with_pictures = models.BooleanField()
    with_acts = models.BooleanField()
    is_to_share = models.BooleanField(default=False)
    asked_at = models.DateTimeField(default=clock.now)

    posts = models.PositiveIntegerField()
    posts_done = models.PositiveIntegerField(default=0)
    file = models.FileField(upload_to="chronicles", blank=True)
    contents = models.JSONField(default=dict)

    objects = ExportQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("export", args=[self.public_id])

    @property
    def job_key(self) -> str:
        return f"export:{self.pk}"

    @property
    def kept_until(self) -> datetime:
        return self.asked_at + KEPT_FOR

    @property
    def percent(self) -> int:
        return min(99, 100 * self.posts_done // max(1, self.posts))

    def edition(self, viewer: Viewer) -> Edition:
        assert self.land is not None
        chosen = {choice: getattr(self, choice) for choice in CHOICES}
        return Edition(viewer, self.land, self.scene, **chosen)

    def may_be_read_by(self, viewer: Viewer) -> bool:
        """Whether they may still see everything in the finished file."""
        return self.land is not None and Contents(**self.contents).are_visible_to(viewer, self.land)
