from typing import Self

from django.apps import apps
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from acts.scenes.models.scene import Scene, is_in_thread, is_present, was_present
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import readable_without_role
from kh_site.lands.viewer import Viewer


class PostQuerySet(models.QuerySet["Post"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Posts of which the viewer may read at least one passage."""
        standing = Q(withdrawn_at=None, hidden_at=None)
        # Each list of Lands stands once, since a reader may be in a hundred.
        rule = Q(scene__land__in=viewer.creator_of)
        if viewer.player_in:
            # The story so far is rewritten in place, so it is for whoever is there today.
            is_summary = Q(kind=Post.Kind.SUMMARY)
            here = is_present(viewer)
            present = is_summary & here | ~is_summary & was_present(viewer, at="posted_at")
            in_reach = Q(scene__is_private=False) | present | is_in_thread(viewer, "scene")
            secrets = apps.get_model("scenes", "Passage").objects.filter(
                post=OuterRef("pk"), is_current=True, audience__player=viewer.user
            )
            addressed = Q(is_open=True) | Q(Exists(secrets))
            own = Q(author=viewer.user, kind__in=OWN_WORDS)
            rule |= Q(scene__land__in=viewer.player_in) & in_reach & (own | standing & addressed)
        is_for_all = standing & Q(is_open=True, scene__is_private=False)
        return self.filter(rule | is_for_all & readable_without_role(viewer, "scene__land"))

    def standing(self) -> Self:
        """Without those that are withdrawn, retracted or hidden, which Creators can still see."""
        return self.filter(withdrawn_at=None, hidden_at=None)

    def for_entries(self) -> Self:
        """With all that showing them takes, and no more."""
        own = [field.name for field in self.model._meta.concrete_fields]
        face = ["public_id", "land", "name", "player", "is_known", "voice", "portrait"]
        return self.select_related("author", "character", "order").only(
            *own,
            "author__username",
            "author__guest_name",
            *(f"character__{name}" for name in face),
            "order__status",
            "order__return_note",
        )

    def in_thread(self) -> Self:
        return self.exclude(kind=Post.Kind.SUMMARY)


class Post(PublicModel):
    """Who wrote, where and when. The words are in its passages."""

    class Kind(models.TextChoices):
        RESULT = "result", "Result"
        ORDER = "order", "Order"
        SAY = "say", "Said"
        ANNOUNCEMENT = "news", "Announcement"
        TALK = "talk", "Out of character"
        LORE = "lore", "Lore"
        SUMMARY = "summary", "The story so far"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="posts", db_index=False)
    kind = models.CharField(max_length=7, choices=Kind)
    author = models.ForeignKey(User, models.PROTECT, related_name="posts", db_index=False)
    #: Whose order or Say it is, or the NPC that a Creator speaks as.
    character = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="posts")
    #: The name that a result was told under, if its Land had one.
    narrator = models.CharField(max_length=60, blank=True)
    #: An order that a Creator wrote for an absent Player.
    is_by_proxy = models.BooleanField(default=False)
    #: Unique in its scene, so it is also the paging cursor, and one that counts no hidden posts.
    posted_at = models.DateTimeField()
    version = models.PositiveIntegerField(default=1)
    #: It was edited before it came from elsewhere, and the earlier text did not come with it.
    was_edited_elsewhere = models.BooleanField(default=False)
    #: Whether any passage of the current version is for all who can read the scene.
    is_open = models.BooleanField()
    #: When an order was withdrawn, or a result retracted.
    withdrawn_at = models.DateTimeField(null=True)
    hidden_at = models.DateTimeField(null=True)

    objects = PostQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "posted_at"], name="post_cursor")]
        indexes = [
            models.Index(fields=["author", "posted_at"], name="posts_by_author"),
            models.Index(fields=["scene", "kind", "posted_at"], name="posts_by_kind"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.public_id])

    @property
    def byline(self) -> str:
        return self.character.name if self.character else self.narrator or str(self.author)

    def source(self, version: int | None = None) -> str:
        """What was typed, secrets and all: for its author and the Creators only."""
        return self.revisions.get(version=version or self.version).source


#: What stays its author's to read. Any Creator may add to the rest, and its author may leave.
OWN_WORDS = (Post.Kind.ORDER, Post.Kind.SAY, Post.Kind.TALK)


class Revision(models.Model):
    """One version of a post, as it was typed."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions", db_index=False)
    version = models.PositiveIntegerField()
    source = models.TextField()
    written_by = models.ForeignKey(User, models.PROTECT, related_name="revisions")
    written_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "version"], name="one_revision")]
