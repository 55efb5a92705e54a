from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.functional import cached_property

from characters.species.models import Species
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, Membership, readable_land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

#: How many colours the stylesheet has for Characters' speech.
VOICES = 10


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(Q(land__in=viewer.creator_of) | readable_land(viewer) & Q(is_known=True))

    def played_by(self, viewer: Viewer) -> Self:
        if viewer.user is None:
            return self.none()
        return self.filter(player=viewer.user, land__in=viewer.member_of)

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def open_to(self, viewer: Viewer) -> Self:
        """Those whose whole sheet the viewer may read, and not only their name and face."""
        return self.run_by(viewer) | self.played_by(viewer)

    def active(self) -> Self:
        return self.filter(retired_at=None)

    def on_roster(self) -> Self:
        return self.filter(is_throwaway=False)

    def with_players(self) -> Self:
        """With all that `played_by_line` needs."""
        here = Membership.objects.filter(
            land=OuterRef("land"), user=OuterRef("player"), user__is_active=True
        )
        return self.select_related("player").annotate(is_player_here=Exists(here))


class Character(PublicModel):
    land = models.ForeignKey(Land, models.CASCADE, related_name="characters")
    name = models.CharField(max_length=60)
    #: Who they are in a line, for the roster.
    tagline = models.CharField(max_length=160, blank=True)
    #: Nobody, for an NPC.
    player = models.ForeignKey(User, models.PROTECT, null=True, related_name="characters")
    #: Meant for a Player who has yet to join. Until then the Creators run them, as an NPC.
    awaits_player = models.BooleanField(default=False)
    species = models.ForeignKey(Species, models.RESTRICT, related_name="characters")
    #: An NPC that the Players have not met is for Creators' eyes only, name and all.
    is_known = models.BooleanField(default=True)
    #: Made at the desk for one Act, and kept off the roster.
    is_throwaway = models.BooleanField(default=False)
    #: The group that an NPC is listed under, such as a household.
    group = models.CharField(max_length=80, blank=True, default="")
    #: Whether the Players know that they belong to it. Until then only Creators see it.
    is_group_known = models.BooleanField(default=False)
    voice = models.PositiveSmallIntegerField(default=0)
    portrait = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="portrait_of")
    created_at = models.DateTimeField(default=clock.now)
    retired_at = models.DateTimeField(null=True)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.public_id])

    @property
    def is_npc(self) -> bool:
        return self.player_id is None

    @cached_property
    def is_player_here(self) -> bool:
        """Whether their Player still belongs to the Land, and can sign in."""
        here = Membership.objects.filter(land=self.land_id, user__is_active=True)
        return self.player_id is not None and here.filter(user=self.player_id).exists()

    @property
    def played_by_line(self) -> str:
        return f"{'Played' if self.is_player_here else 'Last played'} by {self.player}"

    @property
    def monogram(self) -> str:
        words = [word for word in self.name.split() if word.lower() not in ("the", "a", "an")]
        return next(filter(str.isalnum, "".join(words) + self.name), "?").upper()[0]

    def is_played_by(self, viewer: Viewer) -> bool:
        is_theirs = viewer.user is not None and self.player_id == viewer.user.pk
        return is_theirs and self.land_id in viewer.roles

    def is_open_to(self, viewer: Viewer) -> bool:
        return self.land_id in viewer.creator_of or self.is_played_by(viewer)
