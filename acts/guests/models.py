from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Invitation, InvitationQuerySet, Land, Membership
from kh_site.lands.viewer import Role, Viewer


class GuestQuerySet(models.QuerySet["Guest"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Creators only, since a guest may have written nowhere but in secret."""
        return self.filter(land__in=viewer.creator_of)


class Guest(PublicModel):
    """The author of imported posts who has no account yet. Claiming them deletes this row."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="guests")
    #: A placeholder that cannot sign in. It is the author of their posts, and their Characters'
    #: Player, so the rest of the site needs no second kind of writer.
    user = models.OneToOneField(User, models.CASCADE, related_name="guest")
    #: What they were where the story came from. Blank, if they had left it.
    role = models.CharField(max_length=7, choices=Role, blank=True)

    objects = GuestQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("guest", args=[self.land.slug, self.public_id])

    @property
    def name(self) -> str:
        return self.user.guest_name


class PersonalInvitationQuerySet(InvitationQuerySet["PersonalInvitation"]):
    def usable(self) -> Self:
        """Live, with any Character still free, and any member that it is for still a member."""
        members = Membership.objects.filter(land=OuterRef("land"), user__is_active=True)
        is_taken = Exists(members.filter(user=OuterRef("character__player")))
        is_member = Exists(members.filter(user=OuterRef("offered_to")))
        return self.live().filter(
            ~is_taken, Q(offered_to=None) | Q(is_member), character__retired_at=None
        )


class PersonalInvitation(Invitation):
    """An invitation that works once, and carries a Character, a guest's place, or both."""

    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="invitations")
    guest = models.ForeignKey(Guest, models.CASCADE, null=True, related_name="invitations")
    #: The one member who may accept it. With none, it is for whoever holds the link.
    offered_to = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    objects = PersonalInvitationQuerySet.as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("personal_invitation", args=[self.token])

    @property
    def notice_key(self) -> str:
        return f"offer:{self.public_id}"

    def carries(self, character: Character) -> bool:
        is_the_guests = self.guest is not None and self.guest.user_id == character.player_id
        return is_the_guests or self.character_id == character.pk

    def characters(self) -> list[Character]:
        """All that its holder would play, with the one that it was made for first."""
        named = [self.character] if self.character else []
        others = self.guest.user.characters.active() if self.guest else []
        return list(dict.fromkeys([*named, *others]))
