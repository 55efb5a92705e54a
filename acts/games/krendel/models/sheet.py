from django.db import models

from acts.games.krendel.models.action import WithOptions
from acts.rules.krendel.fighter import AVERAGE_HEALTH, MOST_KARMA, Fighter
from acts.rules.krendel.standing import Standing
from acts.rules.krendel.turn import Turn
from acts.scenes.models import Order, Scene
from characters.sheets.models import Character
from kh_site.ids import PublicModel

MOST_LEVEL = 20
MOST_POINTS = 999


class Sheet(models.Model):
    """For the Character's own Player and the Creators: see `Character.is_open_to`."""

    character = models.OneToOneField(
        Character, models.CASCADE, primary_key=True, related_name="krendel_sheet"
    )
    health = models.PositiveSmallIntegerField(default=AVERAGE_HEALTH)
    full_health = models.PositiveSmallIntegerField(default=AVERAGE_HEALTH)
    power = models.PositiveSmallIntegerField(default=0)
    full_power = models.PositiveSmallIntegerField(default=0)
    karma = models.PositiveSmallIntegerField(default=0)
    #: Levels, by name.
    skills = models.JSONField(default=dict)
    other_skills = models.PositiveSmallIntegerField(default=0)
    choices = models.JSONField(default=dict)
    #: The scene that a throwaway foe was made for.
    made_for = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(karma__lte=MOST_KARMA), name="karma_is_capped"
            )
        ]

    @property
    def standing(self) -> Standing:
        return Standing(**self.choices)

    @property
    def ranked_skills(self) -> list[tuple[str, int]]:
        return sorted(self.skills.items(), key=lambda skill: (-skill[1], skill[0]))

    def fighter(self, turn: Turn | None = None) -> Fighter:
        return Fighter(
            self.skills,
            self.health,
            self.power,
            self.karma,
            self.other_skills,
            turn,
            full_health=self.full_health,
        )


def sheet_of(character: Character) -> Sheet:
    """Until a Creator fills one in, a Character is an average human with no training."""
    try:
        return character.krendel_sheet
    except Sheet.DoesNotExist:
        return Sheet(character_id=character.pk)


class Item(PublicModel, WithOptions):
    character = models.ForeignKey(Character, models.CASCADE, related_name="krendel_items")
    base_damage = models.PositiveSmallIntegerField(default=0)
    #: A shield's options are bought with a counter's successes, and a sword's with an action's.
    is_for_counters = models.BooleanField(default=False)
    #: The skills that it is the weapon for. With none, nobody has said.
    skills = models.JSONField(default=list)

    class Meta:
        ordering = ["-base_damage", "pk"]

    @property
    def is_weapon(self) -> bool:
        return not self.is_for_counters and bool(self.base_damage or self.options)

    def goes_with(self, skill: str) -> bool:
        return skill.casefold() in map(str.casefold, self.skills)


class OrderChoices(models.Model):
    """Standing choices that hold while one order waits, over those on the sheet."""

    order = models.OneToOneField(
        Order, models.CASCADE, primary_key=True, related_name="krendel_choices"
    )
    choices = models.JSONField(default=dict)


def standing_on(order: Order | None) -> Standing:
    attached = OrderChoices.objects.filter(order=order).first() if order else None
    return Standing(**attached.choices) if attached else Standing()
