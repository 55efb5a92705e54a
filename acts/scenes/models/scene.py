from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from characters.sheets.models import Character, CharacterQuerySet
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, readable_without_role
from kh_site.lands.viewer import Viewer

TITLE_LIMIT = 120


class SceneQuerySet(models.QuerySet["Scene"]):
    def visible_to(self, viewer: Viewer) -> Self:
        rule = Q(land__in=viewer.creator_of)
        if viewer.player_in:
            stays = Presence.objects.filter(scene=OuterRef("pk"), character__player=viewer.user)
            in_reach = Q(is_private=False) | Q(Exists(stays)) | is_in_thread(viewer, "pk")
            rule |= Q(land__in=viewer.player_in) & in_reach
        return self.filter(rule | Q(is_private=False) & readable_without_role(viewer))

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def stories(self) -> Self:
        return self.filter(kind=Scene.Kind.STORY)

    def in_play(self) -> Self:
        return self.stories().filter(closed_at=None)

    def group_names(self) -> list[str]:
        names = self.exclude(group="").values_list("group", flat=True).distinct()
        return sorted(names, key=str.casefold)


class Scene(PublicModel):
    """A thread of posts. Table talk and lore are threads too, so one door serves all three."""

    class Kind(models.TextChoices):
        STORY = "story", "Scene"
        TALK = "talk", "Table talk"
        LORE = "lore", "Lore"

    land = models.ForeignKey(Land, models.CASCADE, related_name="scenes")
    kind = models.CharField(max_length=5, choices=Kind, default=Kind.STORY)
    title = models.CharField(max_length=TITLE_LIMIT)
    #: The name of a scene's Adventure, or of a lore page's group. Its readers see it.
    group = models.CharField(max_length=80, blank=True, default="")
    is_private = models.BooleanField(default=False)
    opened_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(default=clock.now)
    closed_at = models.DateTimeField(null=True)
    #: Posts up to this time came from elsewhere. It stands in for the read mark of one with none.
    read_by_all_to = models.DateTimeField(null=True)

    objects = SceneQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["land", "kind", "closed_at"], name="scenes_by_kind")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/scenes/{self.public_id}/"

    @property
    def first_unread_url(self) -> str:
        """Leads to the reader's first unread post, or with none to the reply box."""
        return reverse("first_unread", args=[self.public_id])

    @property
    def is_story(self) -> bool:
        return self.kind == self.Kind.STORY

    def cast(self) -> CharacterQuerySet:
        """The Characters here now. For a page, use `reading.cast_for`."""
        here = self.presences.filter(left_at=None).values("character")
        return Character.objects.active().filter(pk__in=here)


def was_present(viewer: Viewer, *, at: str, scene: str = "scene") -> Q:
    """For `visible_to`: whether a stay of one of the viewer's Characters covers a row's time.

    `at` and `scene` are the paths to that time and to the row's scene.
    """
    stays = Presence.objects.filter(
        Q(left_at=None) | Q(left_at__gte=OuterRef(at)),
        reads_from__lte=OuterRef(at),
        scene=OuterRef(scene),
        character__player=viewer.user,
    )
    return Q(Exists(stays))


def is_present(viewer: Viewer) -> Q:
    """The same, for whether one of their Characters is in the row's scene now."""
    stays = Presence.objects.filter(scene=OuterRef("scene"), left_at=None)
    return Q(Exists(stays.filter(character__player=viewer.user)))


def is_in_thread(viewer: Viewer, scene: str) -> Q:
    """For `visible_to`: whether the viewer is a member of the private thread at that path."""
    return Q(Exists(ThreadMember.objects.filter(scene=OuterRef(scene), user=viewer.user)))


class ThreadMember(models.Model):
    """Someone in a private thread of table talk. It is theirs, and does not go with a Character."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["scene", "user"], name="thread_members")]


class Presence(models.Model):
    """One stay of a Character in a scene. In a private scene it bounds what they may read."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="presences")
    character = models.ForeignKey(Character, models.CASCADE, related_name="presences")
    entered_at = models.DateTimeField()
    #: The scene's opening, if they may read what came before they entered.
    reads_from = models.DateTimeField()
    left_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["scene", "character"], condition=Q(left_at=None), name="one_stay_at_a_time"
            )
        ]
