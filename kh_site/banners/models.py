from typing import Self

from django.db import models

from kh_site.lands.models import Land, readable_land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture
from kh_site.web.versions import version_of


class BannerQuerySet(models.QuerySet["Banner"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(readable_land(viewer))


class Banner(models.Model):
    """The picture at the head of a Land's page, and of its card in the directory."""

    land = models.OneToOneField(Land, models.CASCADE, related_name="banner")
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="banners")

    objects = BannerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.picture.alt

    @property
    def version(self) -> str:
        return version_of(self.picture.public_id, self.picture.alt)
