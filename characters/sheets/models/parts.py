"""What a sheet holds. All of it is for the Character's Player and the Land's Creators."""

from typing import Self, TypeVar

from django.db import models
from django.db.models import Q

from characters.sheets.models.character import Character
from characters.species.models import Trait
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.viewer import Viewer

MAX_RANK = 10
#: What a Player reads in place of a Rank: one for every two Ranks.
RANK_WORDS = ["novice", "practised", "skilled", "expert", "master"]

Part = TypeVar("Part", bound=models.Model)


class PartQuerySet(models.QuerySet[Part]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(character__in=Character.objects.open_to(viewer))


class Skill(PublicModel):
    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    name = models.CharField(max_length=60)
    rank = models.PositiveSmallIntegerField()
    #: None until someone says. It is needed only for a species whose dice differ by Trait.
    trait = models.ForeignKey(Trait, models.RESTRICT, null=True, related_name="skills")

    objects = PartQuerySet.as_manager()

    class Meta:
        ordering = ["-rank", "name"]

    @property
    def rank_in_words(self) -> str:
        return RANK_WORDS[(self.rank - 1) // 2]


class TraitValue(models.Model):
    """A value stated on the sheet. It describes the Character, and never enters a roll."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="trait_values")
    trait = models.ForeignKey(Trait, models.CASCADE, related_name="+")
    value = models.SmallIntegerField()

    objects = PartQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("character", "trait", name="one_value_for_a_trait")]


class Condition(PublicModel):
    """Something that ails or helps a Character, offered on each Act until it is lifted."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=80)
    #: A modifier of Acts, and so shown to Creators only.
    difficulty = models.SmallIntegerField(default=0)
    noted_at = models.DateTimeField(default=clock.now)
    lifted_at = models.DateTimeField(null=True)

    objects = PartQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]


class Possession(PublicModel):
    character = models.ForeignKey(Character, models.CASCADE, related_name="possessions")
    name = models.CharField(max_length=120)

    objects = PartQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]


class SheetChangeQuerySet(PartQuerySet["SheetChange"]):
    def visible_to(self, viewer: Viewer) -> Self:
        rule = Q(for_creators_only=False) | Q(character__land__in=viewer.creator_of)
        return super().visible_to(viewer).filter(rule)


class SheetChange(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    summary = models.TextField()
    #: Ends the summary: "Handed to" them. A link, so that a deleted account's name goes too.
    heir = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    #: The words that this change replaced.
    earlier_text = models.TextField(blank=True)
    for_creators_only = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=clock.now)

    objects = SheetChangeQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
