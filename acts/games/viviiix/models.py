"""What a Player may know and what they may not are in different tables.

A Player's pages are drawn from `Sheet` and `Toss` alone. `Unknown`, and the Act's details, are
never loaded for them.
"""

from functools import cached_property
from typing import NamedTuple, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from acts.desk.models import Act
from acts.games.base import WAITING
from acts.rules.viviiix.stats import KNOWN_ABOVE, STATS, due_to_grow
from acts.rules.viviiix.table import RECONSTRUCTION, Row
from characters.sheets.models import Character
from kh_site import clock
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

NAME_LIMIT = 60
PROMPT_LIMIT = 200


class HouseRules(models.Model):
    land = models.OneToOneField(Land, models.CASCADE, primary_key=True, related_name="+")
    #: The stats that the Land has renamed.
    renamed = models.JSONField(default=dict)
    #: For each level of skill, the die and the faces above. Empty is the reconstruction.
    rows = models.JSONField(default=list)
    grows_after = models.PositiveSmallIntegerField(default=10)

    @classmethod
    def of(cls, land: Land) -> "HouseRules":
        return cls.objects.filter(land=land).first() or cls(land=land)

    @cached_property
    def names(self) -> dict[str, str]:
        return {stat: self.renamed.get(stat, stat.title()) for stat in [*STATS, *KNOWN_ABOVE]}

    @cached_property
    def table(self) -> tuple[Row, ...]:
        own = (Row(skill, sides, tuple(over)) for skill, (sides, over) in enumerate(self.rows))
        return tuple(own) or RECONSTRUCTION


class Sheet(models.Model):
    """For the Character's own Player and the Creators: see `Character.is_open_to`."""

    character = models.OneToOneField(
        Character, models.CASCADE, primary_key=True, related_name="viviiix_sheet"
    )
    known = models.JSONField()
    #: Exclusive Skills: each has a name, a level, and the Unknown Stat that it hangs from.
    skills = models.JSONField(default=list)


class Growth(NamedTuple):
    """An Unknown Stat that the Creators are asked whether to raise."""

    character: Character
    stat: str
    name: str
    value: int


class UnknownQuerySet(models.QuerySet["Unknown"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(sheet__character__land__in=viewer.creator_of)


class Unknown(models.Model):
    sheet = models.OneToOneField(Sheet, models.CASCADE, primary_key=True, related_name="unknown")
    stats = models.JSONField()
    #: Since the stat last grew, or a Creator last said that it should not.
    uses = models.JSONField(default=dict)

    objects = UnknownQuerySet.as_manager()

    def due(self, rules: HouseRules) -> list[str]:
        return due_to_grow(self.sheet.known, self.stats, self.uses, rules.grows_after)

    def growth(self, rules: HouseRules) -> list[Growth]:
        return [
            Growth(self.sheet.character, stat, rules.names[stat], self.stats[stat])
            for stat in self.due(rules)
        ]


class TossQuerySet(models.QuerySet["Toss"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(Q(character__land__in=viewer.creator_of) | _own(viewer))

    def of_player(self, viewer: Viewer) -> Self:
        return self.filter(_own(viewer))

    def waiting(self) -> Self:
        return self.filter(face=None, is_called_off=False)


def _own(viewer: Viewer) -> Q:
    return Q(character__player=viewer.user, character__land__in=viewer.member_of)


class Toss(PublicModel):
    """All that a Player ever learns of a check. A secret check has none."""

    act = models.ForeignKey(Act, models.CASCADE, related_name="tosses")
    #: Its place among the sides of the check.
    side = models.PositiveSmallIntegerField()
    character = models.ForeignKey(Character, models.RESTRICT, related_name="+")
    prompt = models.CharField(max_length=PROMPT_LIMIT, blank=True)
    skill = models.CharField(max_length=2 * NAME_LIMIT)
    level = models.PositiveSmallIntegerField()
    known_name = models.CharField(max_length=NAME_LIMIT)
    known = models.PositiveSmallIntegerField()
    #: The roll modifier of each face, as the Land's table stood.
    modifiers = models.JSONField()
    asked_at = models.DateTimeField(default=clock.now)
    face = models.PositiveSmallIntegerField(null=True)
    #: A Creator tossed it for the Player.
    is_by_proxy = models.BooleanField(default=False)
    is_called_off = models.BooleanField(default=False)

    objects = TossQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("viviiix_toss", args=[self.public_id])

    @property
    def stamp(self) -> str:
        return self.public_id + (WAITING if self.is_waiting else f".{self.face or 0}")

    @property
    def is_waiting(self) -> bool:
        return self.face is None and not self.is_called_off

    @property
    def modifier(self) -> int | None:
        return self.modifiers[self.face - 1] if self.face else None

    @property
    def mood(self) -> str:
        """By the roll modifier, which the Player knows. It says nothing of the outcome."""
        return "" if not self.modifier else "hit" if self.modifier > 0 else "miss"

    @property
    def owed(self) -> str:
        return f"{self.character} has a d{len(self.modifiers)} to toss for {self.skill}"
