from typing import TYPE_CHECKING, Self, TypeVar
from urllib.parse import urlsplit

from django.db import models
from django.db.models import Q
from django.urls import reverse

from kh_site import clock
from kh_site.ids import PublicModel, new_public_id
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

NAME_LIMIT = 60
DESCRIPTION_LIMIT = 1_000
CREDIT_LIMIT = 80
ID_LIMIT = 64

Work = TypeVar("Work", bound="Shareable")


class Audience(models.TextChoices):
    NOBODY = "nobody", "Not shared"
    CHOSEN = "chosen", "Shared with chosen Lands"
    ALL = "all", "Shared with all Creators"


class RemoteQuerySet(models.QuerySet["Remote"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)


class Remote(PublicModel):
    """An address on another site that a Land follows or previews, and how it last answered."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="+")
    #: The key of the kind of work that is expected there.
    kind = models.CharField(max_length=20)
    #: A secret: whoever has it can read the work.
    url = models.TextField()
    added_at = models.DateTimeField(default=clock.now)
    #: When the latest fetch began, and the latest that went well.
    checked_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    trouble = models.TextField(blank=True)
    trouble_since = models.DateTimeField(null=True)
    #: A fetched file that waits for a Creator: a preview, or a change that retires much.
    waiting = models.TextField(blank=True)
    #: Of the file that was last read, so that the same one is not read again.
    digest = models.CharField(max_length=64, blank=True)

    objects = RemoteQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("remote", args=[self.kind, self.public_id])

    @property
    def site(self) -> str:
        return urlsplit(self.url).netloc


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
    #: Or the address that it follows, on another site.
    remote = models.OneToOneField(Remote, models.SET_NULL, null=True, related_name="+")
    #: The name of the Land that it was followed or copied from, with its site if that is another.
    credit = models.TextField(blank=True)
    #: What files and other sites know it by.
    lasting_id = models.CharField(max_length=ID_LIMIT, default=new_public_id)
    #: The `lasting_id` of the work that it follows, or once did.
    source_key = models.CharField(max_length=ID_LIMIT, blank=True)
    #: The name and description that following gave it. One that the Land has reworded stays.
    given = models.JSONField(default=dict)
    #: The secret part of its link for other sites, while it has one.
    link_token = models.CharField(blank=True, db_index=True, max_length=40)

    if TYPE_CHECKING:
        land_id: int | None
        source_id: int | None
        remote_id: int | None

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def is_followed(self) -> bool:
        return self.source_id is not None or self.remote_id is not None

    @property
    def is_shared(self) -> bool:
        return self.is_in_library or bool(self.link_token)

    @property
    def is_in_library(self) -> bool:
        return self.audience != Audience.NOBODY
