from typing import Any, Self

from django.db import models

from acts.rules.krendel.spending import Offer
from acts.rules.krendel.turn import Takes
from kh_site.ids import LENGTH, new_public_id
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

NAME_LIMIT = 60
BUILT_IN: dict[str, dict[str, Any]] = {
    "attack": {"name": "Attack", "harms": True, "counter_skills": ["Acrobatics"]},
    "gather": {"name": "Gather information", "informs": True},
    "other": {"name": "Other action"},
}


class WithOptions(models.Model):
    name = models.CharField(max_length=NAME_LIMIT)
    #: Further ways to spend successes: each has a name, a cost, and how often it can be bought.
    options = models.JSONField(default=list)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def offers(self, prefix: str) -> list[Offer]:
        return [Offer(f"{prefix}{n}", **option) for n, option in enumerate(self.options)]


class ActionQuerySet(models.QuerySet["Action"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A name such as "Raise the drowned" could be a spoiler."""
        return self.filter(land__in=viewer.creator_of)

    def of(self, land: Land) -> list["Action"]:
        """The built-in actions first. Each has a row only once the Land has changed it."""
        stored = {action.key: action for action in self.filter(land=land).order_by("name")}
        built_in = [
            stored.pop(key, Action(land=land, key=key, **fields))
            for key, fields in BUILT_IN.items()
        ]
        return [*built_in, *stored.values()]


class Action(WithOptions):
    land = models.ForeignKey(Land, models.CASCADE, related_name="krendel_actions", db_index=False)
    key = models.CharField(max_length=LENGTH, default=new_public_id)
    takes = models.CharField(max_length=8, default=Takes.STANDARD.value)
    harms = models.BooleanField(default=False)
    informs = models.BooleanField(default=False)
    power = models.PositiveSmallIntegerField(default=0)
    #: Beside these, the very skill that was used can always counter it.
    counter_skills = models.JSONField(default=list)

    objects = ActionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("land", "key", name="one_krendel_action")]

    @property
    def is_built_in(self) -> bool:
        return self.key in BUILT_IN
