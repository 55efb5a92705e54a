"""The long texts of a sheet, kept off the Character's row, which every post loads."""

from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from characters.sheets.models.character import Character
from kh_site import prose
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.unlocked import unlocked_if_long
from kh_site.web.versions import CHANGED, check_version


class Written(models.Model):
    """Prose with one audience, as typed and as shown."""

    source = models.TextField(blank=True)
    html = models.TextField(blank=True)
    renderer = models.PositiveSmallIntegerField(default=0)
    #: Counts the rewrites, so that a form opened before one cannot undo it unseen.
    version = models.PositiveIntegerField(default=0)

    #: Whether only its writer and the Creators can read it.
    is_confidential = True

    class Meta:
        abstract = True

    def rewrite(self, body: str, *, version_opened: int | None = None) -> bool:
        """Whether it changed, and wants saving."""
        if body == self.source:
            return False
        check_version(version_opened, self.version, CHANGED, now=self.source)
        try:
            self.html = unlocked_if_long(prose.render, body, is_confidential=self.is_confidential)
        except prose.ProseError as error:
            raise ValidationError({"body": str(error)}) from error
        self.source, self.renderer = body, prose.RENDERER_VERSION
        self.version += 1
        return True


class DescriptionQuerySet(models.QuerySet["Description"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(character__in=Character.objects.visible_to(viewer))


class Description(Written):
    character = models.OneToOneField(Character, models.CASCADE, related_name="description")

    is_confidential = False

    objects = DescriptionQuerySet.as_manager()


class NoteQuerySet(models.QuerySet["Note"]):
    def visible_to(self, viewer: Viewer) -> Self:
        rule = Q(owner=None, character__land__in=viewer.creator_of)
        if viewer.owner:
            rule |= Q(owner=viewer.owner, character__in=Character.objects.visible_to(viewer))
        return self.filter(rule)


class Note(Written):
    """One person's private notes on a Character, or with no owner, the Creators'."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="notes")
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="character_notes")

    objects = NoteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("character", "owner", name="one_note_each"),
            models.UniqueConstraint(
                fields=["character"], condition=Q(owner=None), name="one_note_for_the_creators"
            ),
        ]
