from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from kh_site.dice import Dice
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.prepared import prepared
from kh_site.sharing.models import ID_LIMIT, Shareable, ShareableQuerySet


class TraitQuerySet(models.QuerySet["Trait"]):
    def available_in(self, land: Land) -> Self:
        return self.filter(Q(land=None) | Q(land=land))


class Trait(PublicModel):
    """A branch of the tree under Gestalt. Those with no Land come with every site."""

    land = models.ForeignKey(Land, models.CASCADE, null=True, related_name="traits")
    name = models.CharField(max_length=40)
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    #: The other Land's Trait that it came from, with a followed or copied species.
    origin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    #: The same for one that came from another site: its id there.
    origin_key = models.CharField(max_length=ID_LIMIT, blank=True)

    objects = TraitQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class SpeciesQuerySet(ShareableQuerySet["Species"]):
    def available_in(self, land: Land) -> Self:
        return self.filter(Q(land=None) | Q(land=land))

    def built_in(self, name: str) -> "Species":
        return self.get(land=None, name=name)


class Species(Shareable):
    land = models.ForeignKey(Land, models.CASCADE, null=True, related_name="species")
    #: In a followed species, the ids of the Traits at which this Land has dice of its choosing.
    overrides = models.JSONField(default=list)
    #: The source's dice as last heard, as pairs of Trait id and size. They outlast the following.
    theirs = models.JSONField(default=list)

    objects = SpeciesQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def own_sides(self) -> dict[int, int]:
        """The size of its own dice, by Trait id."""
        return {row.trait_id: row.sides for row in self.own_dice.all()}

    def url_in(self, land: Land) -> str:
        return reverse("species", args=[land.slug, self.public_id])

    def dice_by_trait(self, land: Land) -> dict[int, Dice]:
        """The dice for every Trait of `land` that has any, own or inherited, by Trait id."""
        dice = {trait: Dice(2, sides) for trait, sides in _own_dice(self)}
        # A parent is always older than its children.
        for pk, parent in _parents(land):
            if pk not in dice and parent in dice:
                dice[pk] = dice[parent]
        return dice


class TraitDice(models.Model):
    species = models.ForeignKey(Species, models.CASCADE, related_name="own_dice")
    trait = models.ForeignKey(Trait, models.CASCADE, related_name="+")
    sides = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("species", "trait", name="one_die_for_a_trait")]


@prepared
def _own_dice(species: Species) -> models.QuerySet[TraitDice, tuple[int, int]]:
    return TraitDice.objects.filter(species=species).values_list("trait_id", "sides")


@prepared
def _parents(land: Land) -> models.QuerySet[Trait, tuple[int, int | None]]:
    return Trait.objects.available_in(land).values_list("pk", "parent_id")
