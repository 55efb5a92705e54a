from dataclasses import asdict
from datetime import timedelta
from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse

from acts.scenes.models import Post, Scene
from acts.stories.outline import Outline
from acts.stories.plan import Cast, Plan
from acts.stories.staged import Folder
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.jobs.outbox import is_pending
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

#: How long an upload waits for its Creator.
KEPT_FOR = timedelta(days=7)
#: An import by command has no job, so it counts as stopped after this long with no progress.
SILENT_FOR = timedelta(minutes=2)


class State(models.TextChoices):
    READING = "reading", "Being read"
    REFUSED = "refused", "Refused"
    PREVIEW = "preview", "Waiting for you"
    WRITING = "writing", "Coming in"
    DONE = "done", "In"
    UNDOING = "undoing", "Being undone"
    UNDONE = "undone", "Undone"


#: Nothing of these is in the Land yet.
UNBEGUN = (State.READING, State.REFUSED, State.PREVIEW)
WORKING = (State.READING, State.WRITING, State.UNDOING)


class StoryImportQuerySet(models.QuerySet["StoryImport"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def brief(self) -> Self:
        return self.defer("outline", "plan")


class StoryImport(PublicModel):
    """One upload of another site's threads, from its reading to its undoing."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="story_imports")
    #: The Creator in whose name the work is done.
    run_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    #: Its files, in a few words.
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=7, choices=State, default=State.READING)
    uploaded_at = models.DateTimeField(default=clock.now)
    worked_at = models.DateTimeField(default=clock.now)
    #: Why it was refused, or why it stopped.
    fault = models.TextField(blank=True)

    #: The fields of a `Choices`, an `Outline` and a `Plan`.
    choices = models.JSONField(default=dict)
    outline = models.JSONField(default=dict)
    plan = models.JSONField(default=dict)

    #: How far it has come: an offset in the staged posts, or when undoing, the id of a post.
    #: It moves in the transaction of each batch, so that none is lost or done twice.
    cursor = models.BigIntegerField(default=0)
    posts = models.PositiveIntegerField(default=0)
    posts_done = models.PositiveIntegerField(default=0)
    posts_added = models.PositiveIntegerField(default=0)

    objects = StoryImportQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("story_import", args=[self.public_id])

    @property
    def folder(self) -> Folder:
        return Folder(self.public_id)

    @property
    def job_key(self) -> str:
        return f"story:{self.pk}"

    @property
    def percent(self) -> int:
        return min(99, 100 * self.posts_done // max(1, self.posts))

    @property
    def has_stopped(self) -> bool:
        """Whether there is work left that nothing is doing."""
        is_silent = bool(self.fault) or clock.now() - self.worked_at > SILENT_FOR
        return self.state in WORKING and is_silent and not is_pending(self.job_key)

    @cached_property
    def cast(self) -> Cast:
        return Cast(Outline.stored(self.outline), Plan.stored(self.plan))

    def save_plan(self, plan: Plan) -> None:
        self.plan = asdict(plan)
        self.save(update_fields=["plan"])
        vars(self).pop("cast", None)

    def lock(self, *more: str) -> None:
        """Queue behind its other writers, and see what they did. `more` are fields to read too."""
        self.refresh_from_db(
            fields=["state", "cursor", "run_by", "posts_done", "posts_added", *more],
            from_queryset=StoryImport.objects.select_for_update(no_key=True),
        )
        if more:
            vars(self).pop("cast", None)


class ImportedScene(models.Model):
    """Lets a later upload of the same thread find its scene."""

    scene = models.OneToOneField(Scene, models.CASCADE, primary_key=True, related_name="imported")
    land = models.ForeignKey(Land, models.CASCADE, related_name="imported_scenes", db_index=False)
    key = models.CharField(max_length=100)
    #: Whether the files said that it was open, whatever was made of it here.
    was_open = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("land", "key", name="one_scene_a_thread")]


class ImportedPost(models.Model):
    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="imported")
    story_import = models.ForeignKey(StoryImport, models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey(ImportedScene, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=100)
    #: One that is too long for a post here comes in as several.
    piece = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("scene", "key", "piece", name="imported_once")]
        indexes = [models.Index(fields=["story_import", "post"], name="posts_of_an_import")]


class ImportedCharacter(models.Model):
    """A Character that an import made, or an NPC that it gave to a guest writer."""

    story_import = models.ForeignKey(StoryImport, models.CASCADE, related_name="characters")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    is_new = models.BooleanField()


class ImportedPicture(models.Model):
    story_import = models.ForeignKey(StoryImport, models.CASCADE, related_name="pictures")
    #: Its name in the import's folder.
    name = models.CharField(max_length=64)
    #: None if it could not be read.
    picture = models.ForeignKey(Picture, models.CASCADE, null=True, related_name="+")


class HeldPartQuerySet(models.QuerySet["HeldPart"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(post__scene__land__in=viewer.creator_of)


class HeldPart(PublicModel):
    """A passage that came in for the Creators only, because its readers were in doubt."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="held_parts")
    #: What stands between its private tags, by which it is found after an edit too.
    text = models.TextField()
    doubt = models.TextField()

    objects = HeldPartQuerySet.as_manager()
