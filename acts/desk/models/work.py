"""Models for unfinished desk work: ticks on orders, plain rolls and notes."""

from typing import Self

from django.db import models

from acts.scenes.models import Order, Scene
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer

NOTES_LIMIT = 50_000
PURPOSE_LIMIT = 200


class Handling(models.Model):
    """One Creator's work on an order. Each has their own ticks, as each has their own draft."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="handlings", db_index=False)
    creator = models.ForeignKey(User, models.CASCADE, related_name="+")
    #: The version that they rolled for, or ruled to need no Act.
    judged_version = models.PositiveIntegerField(null=True)
    #: The version whose out-of-character question they answered.
    ooc_answered_version = models.PositiveIntegerField(null=True)
    #: Whether their next result answers it.
    is_ticked = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("order", "creator", name="one_handling")]


class PlainRollQuerySet(models.QuerySet["PlainRoll"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)


class PlainRoll(models.Model):
    """Dice that help a Creator to decide something. They settle no question, so are no Act."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="plain_rolls")
    dice = models.CharField(max_length=20)
    faces = models.JSONField()
    total = models.IntegerField()
    purpose = models.CharField(max_length=PURPOSE_LIMIT, blank=True)
    rolled_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    rolled_at = models.DateTimeField(default=clock.now)

    objects = PlainRollQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]


class SceneNotesQuerySet(models.QuerySet["SceneNotes"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if viewer.owner is None:
            return self.none()
        return self.filter(creator=viewer.owner, scene__land__in=viewer.creator_of)


class SceneNotes(models.Model):
    """One Creator's notes on a scene, which nobody else reads."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+", db_index=False)
    creator = models.ForeignKey(User, models.CASCADE, related_name="scene_notes")
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)

    objects = SceneNotesQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("scene", "creator", name="one_page_of_notes")]
