from typing import Self

from django.db import models
from django.urls import reverse

from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, readable_land
from kh_site.lands.viewer import Role, Viewer


class GuestQuerySet(models.QuerySet["Guest"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(readable_land(viewer))


class Guest(PublicModel):
    """The author of imported posts who has no account yet. Claiming them deletes this row."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="guests")
    #: A placeholder that cannot sign in. It is the author of their posts, and their Characters'
    #: Player, so the rest of the site needs no second kind of writer.
    user = models.OneToOneField(User, models.CASCADE, related_name="guest")
    #: What they were where the story came from. Blank, if they had left it.
    role = models.CharField(max_length=7, choices=Role, blank=True)

    objects = GuestQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("guest", args=[self.public_id])

    @property
    def name(self) -> str:
        return self.user.guest_name
