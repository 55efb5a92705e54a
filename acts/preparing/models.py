from typing import Self

from django.db import models
from django.urls import reverse

from acts.scenes.models import Scene
from acts.scenes.models.pin import Pinned
from acts.scenes.models.scene import TITLE_LIMIT
from characters.sheets.models import Character
from kh_site import clock
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

NOTES_LIMIT = 50_000


class PreparedSceneQuerySet(models.QuerySet["PreparedScene"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def unopened(self) -> Self:
        return self.filter(scene=None)


class PreparedScene(PublicModel):
    """A scene that only Creators know of. It is no `Scene`, so no query for scenes can find it."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="prepared_scenes")
    title = models.CharField(max_length=TITLE_LIMIT)
    adventure = models.CharField(max_length=80, blank=True)
    is_private = models.BooleanField(default=False)
    #: The Players' Characters and the NPCs.
    cast = models.ManyToManyField(Character, related_name="+")
    #: As it was typed. It becomes a post when the scene is opened.
    opening = models.TextField(blank=True)
    #: For each private passage of the opening, the Player Characters that it named when it was
    #: written: their names, by public id.
    readers = models.JSONField(default=list)
    #: Those that the opening shows.
    pictures = models.ManyToManyField(Picture, related_name="prepared_scenes")
    #: Plain text for all of the Land's Creators, which stays here once the scene is opened.
    notes = models.TextField(blank=True)
    #: Each as [label, value].
    modifiers = models.JSONField(default=list)
    version = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=clock.now)
    #: The scene that was opened from it.
    scene = models.OneToOneField(Scene, models.CASCADE, null=True, related_name="preparation")

    objects = PreparedSceneQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("prepared", args=[self.public_id])


class PreparedPin(Pinned):
    """Becomes a `Pin` when the scene is opened."""

    prepared = models.ForeignKey(PreparedScene, models.CASCADE, related_name="pins")
