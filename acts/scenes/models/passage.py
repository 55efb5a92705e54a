from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from acts.scenes.models.post import OWN_WORDS, Post
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture
from kh_site.prose import LANGUAGE_LIMIT, Insertion


class PassageQuerySet(models.QuerySet["Passage"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """What the viewer may read today."""
        return self.filter(is_current=True).ever_visible_to(viewer)

    def ever_visible_to(self, viewer: Viewer) -> Self:
        """The same, with earlier versions."""
        posts = Post.objects.visible_to(viewer).filter(pk=OuterRef("post"))
        return self.filter(Exists(posts)).addressed_to(viewer)

    def addressed_to(self, viewer: Viewer) -> Self:
        """The audience check alone: only for posts that came through `Post.visible_to`."""
        rule = Q(is_private=False, is_sealed=False) | Q(post__scene__land__in=viewer.creator_of)
        if viewer.player_in:
            named = Passage.audience.through.objects.filter(
                passage=OuterRef("pk"), character__player=viewer.user
            )
            rule |= Q(post__scene__land__in=viewer.player_in) & (
                Q(post__author=viewer.user, post__kind__in=OWN_WORDS)
                | Q(Exists(named), is_sealed=False)
            )
        return self.filter(rule)


class Passage(models.Model):
    """A part of one version of a post, with one audience."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="passages")
    version = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    #: Read by its audience, its author and the Creators.
    is_private = models.BooleanField()
    audience = models.ManyToManyField(Character, related_name="secrets")
    #: For foreign words. Their audience is the Characters who knew it when they were posted.
    language = models.CharField(max_length=LANGUAGE_LIMIT, blank=True, default="", db_default="")
    #: For a secret in a sentence: its two `prose.Insertion`s, in the whole text and in the story.
    insertions = models.JSONField(null=True)
    #: Part of an earlier version that let a secret out: for its author and the Creators.
    is_sealed = models.BooleanField(default=False)
    mentions = models.ManyToManyField(Character, related_name="mentioned_in")
    pictures = models.ManyToManyField(Picture, related_name="passages")
    #: The `RENDERER_VERSION` that drew it, or that last found it unsafe to redraw.
    renderer = models.PositiveSmallIntegerField(db_index=True)

    html = models.TextField()
    #: The HTML without out-of-character talk, where the two differ.
    story_html = models.TextField(null=True)  # noqa: DJ001
    text = models.TextField()
    source = models.TextField()
    #: The text of each out-of-character aside.
    ooc = models.JSONField(default=list)

    objects = PassageQuerySet.as_manager()

    class Meta:
        ordering = ["post_id", "version", "position"]

    @property
    def insertion(self) -> Insertion | None:
        return Insertion(*self.insertions[0]) if self.insertions else None
