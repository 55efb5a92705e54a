from typing import Self

from django.db import models
from django.db.models import Q

from acts.scenes.models.post import Post
from acts.scenes.models.scene import Scene
from kh_site.lands.viewer import Viewer


class OrderQuerySet(models.QuerySet["Order"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """An order's standing is for its Player and the Creators.

        To anyone else, "answered" with no answer in sight would betray a private result.
        """
        rule = Q(scene__land__in=viewer.creator_of)
        if viewer.player_in:
            own = Post.objects.visible_to(viewer).filter(character__player=viewer.user)
            rule |= Q(scene__land__in=viewer.player_in, post__in=own)
        return self.filter(rule)

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)

    def waiting(self) -> Self:
        """The queue, oldest first."""
        return self.filter(
            status=Order.Status.WAITING, scene__closed_at=None, post__hidden_at=None
        ).order_by("sent_at", "pk")


class Order(models.Model):
    """Where a Player's post stands in the queue. Its public id is its post's."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Waiting"
        ANSWERED = "answered", "Answered"
        RETURNED = "returned", "Returned"
        WITHDRAWN = "withdrawn", "Withdrawn"

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="order")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="orders", db_index=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING)
    #: When it joined the queue: a returned order joins again once it is rewritten.
    sent_at = models.DateTimeField()
    result = models.ForeignKey(Post, models.RESTRICT, null=True, related_name="answers")
    return_note = models.TextField(blank=True)
    has_ooc = models.BooleanField(default=False)
    #: Without out-of-character talk.
    word_count = models.PositiveIntegerField(default=0)

    objects = OrderQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["scene", "status", "sent_at"], name="scene_queue"),
            models.Index(fields=["status", "sent_at"], name="whole_queue"),
        ]
