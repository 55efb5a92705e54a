from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from acts.scenes.models import Passage, Scene
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer

KEY_LIMIT = 200


class LinkQuerySet(models.QuerySet["Link"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those in passages that the viewer may read. What they name may still be unknown."""
        readable = Passage.objects.visible_to(viewer).filter(pk=OuterRef("passage"))
        return self.filter(Exists(readable))


class Link(models.Model):
    """What a passage names in double square brackets.

    If its writer knew of just one such Character or lore page, it holds that one through any
    renaming. Otherwise it holds neither, and each reader gets the one of that name that they know.
    """

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="links", db_index=False)
    #: Its number in the passage's HTML.
    number = models.PositiveIntegerField()
    typed = models.TextField()
    #: `targets.key_of` what was typed.
    key = models.CharField(max_length=KEY_LIMIT, db_index=True)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    lore = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")

    objects = LinkQuerySet.as_manager()

    class Meta:
        ordering = ["passage_id", "number"]
        constraints = [models.UniqueConstraint("passage", "number", name="one_link_a_number")]
