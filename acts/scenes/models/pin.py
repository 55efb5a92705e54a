from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from acts.scenes.models.post import Post
from acts.scenes.models.scene import Scene, is_present
from kh_site.ids import PublicModel
from kh_site.lands.models import readable_land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture


class Pinned(PublicModel):
    """A map or handout: either a lore page or a picture."""

    lore = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    picture = models.ForeignKey(Picture, models.CASCADE, null=True, related_name="%(class)ss")

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.lore:
            return self.lore.title
        assert self.picture is not None
        return self.picture.alt


class PinQuerySet(models.QuerySet["Pin"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """In a private scene, for whoever is there today. Pinning lore gives it no new readers."""
        in_reach = readable_land(viewer, "scene__land") & Q(scene__is_private=False)
        if viewer.player_in:
            in_reach |= is_present(viewer) & Q(scene__land__in=viewer.player_in)
        page = Post.objects.visible_to(viewer).standing().filter(scene=OuterRef("lore"))
        is_readable = Q(lore=None) | Q(Exists(page))
        return self.filter(Q(scene__land__in=viewer.creator_of) | in_reach & is_readable)


class Pin(Pinned):
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="pins")

    objects = PinQuerySet.as_manager()
