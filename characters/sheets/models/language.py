from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from characters.sheets.models.character import Character
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prose import LANGUAGE_LIMIT

MOST_LANGUAGES = 200


class LanguageQuerySet(models.QuerySet["Language"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those that the viewer may write in. Who else knows one is for the Creators."""
        own = Character.objects.played_by(viewer).active().values("languages")
        return self.filter(Q(land__in=viewer.creator_of) | Q(pk__in=own))


class Language(PublicModel):
    land = models.ForeignKey(Land, models.CASCADE, related_name="languages")
    name = models.CharField(max_length=LANGUAGE_LIMIT)
    speakers = models.ManyToManyField(Character, related_name="languages")

    objects = LanguageQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("language", args=[self.public_id])
