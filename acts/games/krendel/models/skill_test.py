from dataclasses import asdict
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from acts.desk.models import Act
from acts.rules.krendel.state import State
from acts.rules.krendel.turn import Turn
from acts.scenes.models import Post, Scene
from acts.scenes.models.scene import was_present
from characters.sheets.models import Character
from kh_site.lands.models import readable_land
from kh_site.lands.viewer import Viewer


class RoundQuerySet(models.QuerySet["Round"]):
    def running_in(self, scene: Scene) -> "Round | None":
        return self.filter(scene=scene, is_over=False).first()


class Round(models.Model):
    """Changed only under the scene's lock. A Player is shown their own Character's turn alone."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="krendel_rounds")
    number = models.PositiveIntegerField()
    is_over = models.BooleanField(default=False)
    #: By the Character's public id. Whoever is missing has spent nothing yet.
    turns = models.JSONField(default=dict)

    objects = RoundQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("scene", condition=Q(is_over=False), name="one_round_at_a_time")
        ]

    def turn_of(self, character: Character) -> Turn:
        return Turn(**self.turns.get(character.public_id, {}))

    def keep(self, character: Character, turn: Turn) -> None:
        self.turns[character.public_id] = asdict(turn)
        self.save(update_fields=["turns"])


def turn_in(round_: Round | None, character: Character) -> Turn | None:
    return round_.turn_of(character) if round_ else None


class SkillTestQuerySet(models.QuerySet["SkillTest"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Both sides see a test. Others see an open one, if they were there and read its order."""
        present = readable_land(viewer, "act__land") & Q(act__scene__is_private=False)
        rule = Q(act__land__in=viewer.creator_of)
        if viewer.player_in:
            is_player = Q(act__land__in=viewer.player_in)
            present |= is_player & was_present(viewer, at="act__rolled_at", scene="act__scene")
            is_a_side = Q(act__character__player=viewer.user) | Q(target__player=viewer.user)
            rule |= is_player & is_a_side
        orders = Post.objects.visible_to(viewer).filter(pk=OuterRef("act__order"))
        return self.filter(rule | Q(is_open=True) & present & (Q(act__order=None) | Exists(orders)))

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(act__land__in=viewer.creator_of)

    def to_show(self) -> Self:
        related = ["act__character__krendel_sheet", "target__krendel_sheet", "round"]
        return self.select_related(*related).defer("act__order_text")


class SkillTest(models.Model):
    """Who may see a Krendel Act, and whom it waits for. The test itself is in the Act's details."""

    act = models.OneToOneField(Act, models.CASCADE, primary_key=True, related_name="krendel_test")
    target = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="+")
    round = models.ForeignKey(Round, models.RESTRICT, null=True, related_name="+")
    is_open = models.BooleanField()
    #: The Creator makes the NPCs' choices, in place of their standing ones.
    asks_for_npcs = models.BooleanField()
    #: None once it is settled.
    waiting_since = models.DateTimeField(null=True, db_index=True)
    #: The Player's Character whose choice it is. None when it is a Creator's.
    chooser = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="+")

    objects = SkillTestQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("krendel_test", args=[self.act.public_id])

    @property
    def state(self) -> State:
        return State.from_data(self.act.details["state"])

    @property
    def owed(self) -> str:
        """For whoever must choose."""
        if self.chooser:
            return f"{self.chooser} has to {self.state.owed}"
        return f"{self.act.character}’s test needs you to {self.state.owed}"
