from collections.abc import Iterable
from typing import Self

from django.db import models

from acts.preparing.models import PreparedScene
from acts.scenes.models import Post, Scene
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.viewer import Viewer
from kh_site.numbers import signed
from kh_site.web.versions import version_of

#: The condition of someone who is out of a fight.
DOWN = "Down"


class ChangeQuerySet(models.QuerySet["Change"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)

    def staged_by(self, creator: User, scene: Scene) -> Self:
        staged = self.filter(creator=creator, scene=scene).select_related("character", "prepared")
        return staged.defer("prepared__opening", "prepared__notes")


class Change(PublicModel):
    """Something done to a sheet or a scene by a result. Until then it is part of the draft."""

    class Kind(models.TextChoices):
        NOTE = "note"
        LIFT = "lift"
        GIVE = "give"
        TAKE = "take"
        OPEN = "open"
        MOVE = "move"
        CLOSE = "close"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    #: Whose draft it is in. Nobody's, once it has gone out with `result`.
    creator = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    result = models.ForeignKey(Post, models.CASCADE, null=True, related_name="changes")
    kind = models.CharField(max_length=5, choices=Kind)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    #: The condition or the possession.
    name = models.CharField(max_length=120, blank=True)
    difficulty = models.SmallIntegerField(default=0)
    #: The difficulty that the condition had before the result, if it stood then.
    difficulty_before = models.SmallIntegerField(null=True)
    #: The scene that opens, or that the Character goes to.
    prepared = models.ForeignKey(PreparedScene, models.CASCADE, null=True, related_name="+")

    objects = ChangeQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        who, name = self.character, self.name
        is_down = name.casefold() == DOWN.casefold()
        match self.kind:
            case self.Kind.NOTE if is_down:
                return f"{who} is down"
            case self.Kind.NOTE:
                return f"{who}: {name} {signed(self.difficulty) if self.difficulty else ''}".strip()
            case self.Kind.LIFT:
                return f"{who} is up again" if is_down else f"{who} is rid of {name}"
            case self.Kind.GIVE:
                return f"{who} gains {name}"
            case self.Kind.TAKE:
                return f"{who} loses {name}"
            case self.Kind.OPEN:
                return f"“{self.prepared}” opens"
            case self.Kind.MOVE:
                return f"{who} goes to “{self.prepared}”"
        return "The scene closes"

    @property
    def is_of_sheet(self) -> bool:
        return bool(self.name)

    @property
    def is_of_condition(self) -> bool:
        return self.kind in (self.Kind.NOTE, self.Kind.LIFT)

    @property
    def adds(self) -> bool:
        return self.kind in (self.Kind.NOTE, self.Kind.GIVE)


def version_of_changes(changes: Iterable[Change]) -> str:
    return version_of([(one.public_id, one.prepared and one.prepared.version) for one in changes])
