from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from acts.desk.models import Act
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site import clock
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

MOST_FIGHTERS = 40


class FightQuerySet(models.QuerySet["Fight"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)


class Fight(PublicModel):
    """A scene's standing table of who fights whom, with what. It is for Creators only."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="fights")
    #: The next to be played.
    round = models.PositiveIntegerField(default=1)
    #: What the game keeps for that round, in a shape that only the game reads.
    details = models.JSONField(default=dict)
    began_at = models.DateTimeField(default=clock.now)
    ended_at = models.DateTimeField(null=True)

    objects = FightQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["scene"], condition=Q(ended_at=None), name="one_fight_at_a_time"
            )
        ]


def fight_url(scene: Scene) -> str:
    return reverse("fight", args=[scene.public_id])


class Side(models.IntegerChoices):
    PARTY = 1, "The party"
    FOES = 2, "Foes"
    THIRD = 3, "A third side"
    FOURTH = 4, "A fourth side"


class Stance(models.TextChoices):
    ATTACKS = "attack", "Attacks"
    DEFENDS = "defend", "Only defends"
    OTHER = "other", "Something else"


class Fighter(models.Model):
    """One Character in a fight. A choice that is blank, or can no longer be made, is guessed."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="fighters", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    #: Whether they joined from the scene's cast, and so are out of the fight while out of that.
    is_of_cast = models.BooleanField()
    side = models.PositiveSmallIntegerField(choices=Side)
    stance = models.CharField(max_length=6, choices=Stance, default=Stance.ATTACKS)
    target = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    #: The keys of two of the game's options.
    attack = models.CharField(max_length=120, blank=True)
    defence = models.CharField(max_length=120, blank=True)
    #: What the game keeps for their next round, in a shape that only the game reads.
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["side", "pk"]
        constraints = [models.UniqueConstraint("fight", "character", name="one_row_for_a_fighter")]


class Attack(models.Model):
    """The round that an Act was rolled in, and its target."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="attacks")
    round = models.PositiveIntegerField()
    act = models.OneToOneField(Act, models.CASCADE, related_name="+")
    target = models.ForeignKey(Character, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]


class StockNpcQuerySet(models.QuerySet["StockNpc"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)


class StockNpc(PublicModel):
    """A kind of NPC, such as a guard, that any scene of the Land can call up by name."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="stock_npcs")
    name = models.CharField(max_length=60)
    #: As it would be typed after the name: "Halberd 3, Parry 2".
    terms = models.TextField(blank=True)

    objects = StockNpcQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]
