from typing import TYPE_CHECKING, Self, TypeVar

from django.db import models
from django.db.models import Q

from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

NAME_LIMIT = 60
DESCRIPTION_LIMIT = 1_000

Work = TypeVar("Work", bound="Shareable")


class Audience(models.TextChoices):
    NOBODY = "nobody", "Not shared"
    CHOSEN = "chosen", "Shared with chosen Lands"
    ALL = "all", "Shared with all Creators"


class ShareableQuerySet(models.QuerySet[Work]):
    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def offered_to(self, lands: list[int]) -> Self:
        """What the Creators of these Lands find in the library, their own works included."""
        if not lands:
            return self.none()
        chosen = self.model._default_manager.filter(shared_with__in=lands).values("pk")
        named = Q(pk__in=chosen) | Q(land__in=lands)
        return self.filter(Q(audience=Audience.ALL) | Q(audience=Audience.CHOSEN) & named)


class Shareable(PublicModel):
    """A Land's work that other Lands may follow or copy.

    A follower holds rows of its own, which each change to the source is written into. So play
    never reads across a border, and a follower loses nothing when the source goes.
    """

    name = models.CharField(max_length=NAME_LIMIT)
    description = models.TextField(blank=True)
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.NOBODY)
    shared_with = models.ManyToManyField(Land, related_name="+")
    #: The work that this one follows.
    source = models.ForeignKey("self", models.SET_NULL, null=True, related_name="followers")
    #: The name of the Land that it was followed or copied from.
    credit = models.CharField(max_length=80, blank=True)

    if TYPE_CHECKING:
        land_id: int | None
        source_id: int | None

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def is_followed(self) -> bool:
        return self.source_id is not None

    @property
    def is_shared(self) -> bool:
        return self.audience != Audience.NOBODY
