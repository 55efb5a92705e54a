"""Who is reading, and their role in each Land."""

from functools import cached_property
from typing import Any

from django.db import models

from kh_site.accounts.models import User
from kh_site.prepared import prepared


class Role(models.TextChoices):
    CREATOR = "creator", "Creator"
    PLAYER = "player", "Player"


@prepared
def _roles(user: User) -> models.QuerySet[User, Any]:
    member = User.objects.filter(pk=user.pk, memberships__isnull=False)
    return member.values_list("memberships__land", "memberships__role")


class Viewer:
    """Who is reading: what every `visible_to` takes.

    It remembers its roles, so make a new one for each request or job. A `borrowed` Viewer is a
    Creator looking through a Player's eyes: it gets none of that Player's drafts or own notes,
    and leaves no mark in their name.
    """

    #: All that a `visible_to` may read of it.
    FILTERS_BY = ("user", "owner", "borrowed", "member_of", "creator_of", "player_in", "reader_in")

    def __init__(self, user: User | None, *, borrowed: bool = False) -> None:
        self.user = user if user is not None and user.is_active else None
        self.borrowed = borrowed

    @classmethod
    def borrowed_from(cls, player: User | None, land_id: int) -> "Viewer":
        """A guest writer reads nothing yet, so theirs is the sight of whoever claims them."""
        viewer = cls(player, borrowed=True)
        if player and player.guest_name:
            viewer.user, viewer.roles = player, {land_id: Role.PLAYER}
        return viewer

    @cached_property
    def roles(self) -> dict[int, str]:
        """The viewer's role, by the id of each Land that they belong to."""
        if self.user is None:
            return {}
        return dict(_roles(self.user))

    @cached_property
    def member_of(self) -> list[int]:
        return list(self.roles)

    @cached_property
    def creator_of(self) -> list[int]:
        return [land for land, role in self.roles.items() if role == Role.CREATOR]

    @cached_property
    def player_in(self) -> list[int]:
        return [land for land, role in self.roles.items() if role == Role.PLAYER]

    @cached_property
    def reader_in(self) -> list[int]:
        """Lands that it is let into with neither role, as a viewer for a whole Land is."""
        return [
            land for land, role in self.roles.items() if role not in (Role.CREATOR, Role.PLAYER)
        ]

    @property
    def owner(self) -> User | None:
        """Whose drafts, own notes and read marks are in reach."""
        return None if self.borrowed else self.user

    def runs(self, land: models.Model) -> bool:
        return self.roles.get(land.pk) == Role.CREATOR

    def belongs_to(self, land: models.Model) -> bool:
        return land.pk in self.roles
