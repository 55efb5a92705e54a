import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Self, TypeVar

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.functional import cached_property

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands import games
from kh_site.lands.viewer import Role, Viewer

INVITATION_LASTS = timedelta(days=14)


def readable_land(viewer: Viewer, land: str = "land") -> Q:
    """For `visible_to` of a model that belongs to a Land. `land` is the path to it."""
    return Q(**{f"{land}__is_public": True}) | Q(**{f"{land}__in": viewer.member_of})


def readable_without_role(viewer: Viewer, land: str = "land") -> Q:
    """The same, less what a role gives, for a rule that has named the viewer's Lands already."""
    # With a join, PostgreSQL would sort a scene's posts to find its last.
    is_public = Exists(Land.objects.filter(pk=OuterRef(land), is_public=True))
    return Q(**{f"{land}__in": viewer.reader_in}) | Q(is_public)


def version_of(description: str) -> str:
    """Names a text, so that a form opened before a rewrite cannot undo it unseen."""
    return hashlib.sha256(description.encode()).hexdigest()[:16]


class LandQuerySet(models.QuerySet["Land"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(Q(is_public=True) | Q(pk__in=viewer.member_of))

    def listed_for(self, viewer: Viewer) -> Self:
        """Lands whose card may be shown: a members-only Land shows it while it takes Players."""
        return self.filter(Q(is_public=True) | Q(takes_players=True) | Q(pk__in=viewer.member_of))

    def with_creator_flag(self) -> Self:
        """Fills in `has_creator`, for a list."""
        creators = Membership.objects.active_creators().filter(land=OuterRef("pk"))
        return self.annotate(has_creator=Exists(creators))

    def joined_by(self, viewer: Viewer) -> Self:
        return self.filter(pk__in=viewer.member_of)

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(pk__in=viewer.creator_of)


class Land(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=80)
    game = models.CharField(max_length=20, default=games.DEFAULT)
    #: The Creator who cannot be removed, and who may remove the others.
    keeper = models.ForeignKey(User, models.PROTECT, related_name="kept_lands")

    # The card, shown in the directory.
    premise = models.CharField(max_length=300, blank=True)
    content_notes = models.CharField(max_length=300, blank=True)
    turns_per_week = models.PositiveSmallIntegerField(default=5)
    takes_players = models.BooleanField(default=False)

    description = models.TextField(blank=True)
    description_html = models.TextField(blank=True)
    #: The name that new results are told under, in place of their Creator's.
    narrator = models.CharField(max_length=60, blank=True)
    is_public = models.BooleanField(default=False)
    #: Whether any difficulty list is shown to Players.
    shows_difficulty = models.BooleanField(default=False)
    founded_at = models.DateTimeField(default=clock.now)

    objects = LandQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("land", args=[self.slug])

    @property
    def description_version(self) -> str:
        return version_of(self.description)

    @cached_property
    def has_creator(self) -> bool:
        """Whether any of its Creators can sign in."""
        return self.memberships.active_creators().exists()

    @property
    def rules(self) -> games.Game:
        return games.find(self.game)


class MembershipQuerySet(models.QuerySet["Membership"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(readable_land(viewer))

    def active_creators(self) -> Self:
        return self.filter(role=Role.CREATOR, user__is_active=True)


class Membership(PublicModel):
    land = models.ForeignKey(Land, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=7, choices=Role)
    joined_at = models.DateTimeField(default=clock.now)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("user", "land", name="one_role_in_a_land")]


def new_token() -> str:
    return secrets.token_urlsafe(24)


AnyInvitation = TypeVar("AnyInvitation", bound="Invitation")


class InvitationQuerySet(models.QuerySet[AnyInvitation]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def live(self) -> Self:
        return self.filter(created_at__gt=clock.now() - INVITATION_LASTS)


class Invitation(PublicModel):
    """A link that lets its holder in. A Creator's works once, a Player's until it lapses."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=7, choices=Role)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=clock.now)
    #: It carries a Character or a guest writer's place, works once, and has a page of its own.
    is_personal = models.BooleanField(default=False)

    objects = InvitationQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])

    @property
    def lapses_at(self) -> datetime:
        return self.created_at + INVITATION_LASTS
