from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from acts.scenes.models import Post, Scene
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, Membership
from kh_site.lands.viewer import Viewer


class AbsenceQuerySet(models.QuerySet["Absence"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """That someone is away is known to those they play with, and not to the public."""
        fellows = Membership.objects.filter(user=OuterRef("user"), land__in=viewer.member_of)
        known = self.filter(Q(user=viewer.user) | Q(Exists(fellows)))
        return known.filter(Q(land=None) | Q(land__in=viewer.member_of))

    def own(self, viewer: Viewer) -> Self:
        return self.filter(Q(land=None) | Q(land__in=viewer.member_of), user=viewer.user)

    def everywhere(self) -> Self:
        """Those that people set themselves."""
        return self.filter(land=None)

    def holding_in(self, land: Land) -> Self:
        return self.filter(Q(land=None) | Q(land=land))

    def not_over(self) -> Self:
        return self.filter(ends_at__gt=clock.now())

    def current(self) -> Self:
        return self.not_over().filter(starts_at__lte=clock.now())


class Absence(PublicModel):
    """A time away. Those that a person sets hold in every Land, and never overlap."""

    user = models.ForeignKey(User, models.CASCADE, related_name="absences")
    #: Set when a Creator has marked them away, which holds in that Land alone.
    land = models.ForeignKey(Land, models.CASCADE, null=True, related_name="+")
    first_day = models.DateField()
    last_day = models.DateField()
    #: The same days as moments, by the midnights of their own zone.
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    objects = AbsenceQuerySet.as_manager()

    class Meta:
        ordering = ["starts_at"]

    @property
    def has_begun(self) -> bool:
        return self.starts_at <= clock.now()


class StandingOrder(models.Model):
    """What a Character does while their Player is away. For that Player and the Creators."""

    absence = models.ForeignKey(Absence, models.CASCADE, related_name="standing_orders")
    character = models.ForeignKey(Character, models.CASCADE, related_name="standing_orders")
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("absence", "character", name="one_standing_order")]


class Deadline(models.Model):
    """When the orders that answer a result are due. Whoever may read the result may know it."""

    result = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="deadline")
    due_at = models.DateTimeField(db_index=True)


class Nudge(models.Model):
    """When a Player was last nudged in a scene."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="+")
    #: None for a nudge from release 1.0, which kept only the Land.
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    nudged_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint("scene", "user", name="one_nudge_per_scene")]
