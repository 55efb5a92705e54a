from collections.abc import Sequence
from typing import Any, NoReturn, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from acts.games.base import Game, game_named
from acts.scenes.models import Order, Post, Scene
from acts.scenes.models.scene import was_present
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import LENGTH, PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

QUESTION_LIMIT = 200
REASON_LIMIT = 300

#: Acts that a result has yet to tell, and that no order in the queue brings to the desk.
UNTOLD = (
    Q(is_set_aside=False)
    & (Q(told_in=None) | Q(told_in__withdrawn_at__isnull=False))
    & (
        Q(order=None)
        | Q(order__status__in=[Order.Status.RETURNED, Order.Status.WITHDRAWN])
        | Q(order__status=Order.Status.WAITING, order__post__hidden_at__isnull=False)
        | Q(order__status=Order.Status.ANSWERED) & (Q(is_settled_late=True) | ~Q(waiting_on=""))
    )
)


class ActQuerySet(models.QuerySet["Act"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A Player sees a revealed Act, if they were there for it and may read its order."""
        rule = Q(land__in=viewer.creator_of)
        if viewer.player_in:
            orders = Post.objects.visible_to(viewer).filter(pk=OuterRef("order"))
            rule |= (
                Q(land__in=viewer.player_in, is_revealed=True)
                & (Q(scene__is_private=False) | was_present(viewer, at="rolled_at"))
                & (Q(order=None) | Q(Exists(orders)))
            )
        return self.filter(rule)

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def to_show(self, game: Game) -> Self:
        """With all that the game's templates read."""
        return self.select_related("character", *game.act_related).defer("order_text")

    def delete(self) -> NoReturn:
        raise TypeError("No roll is ever deleted from the record.")


class Act(PublicModel):
    """One question in doubt, as it was judged. It holds copies, so no later edit changes it."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="acts", db_index=False)
    scene = models.ForeignKey(Scene, models.RESTRICT, related_name="acts")
    order = models.ForeignKey(Order, models.RESTRICT, null=True, related_name="acts")
    order_version = models.PositiveIntegerField(null=True)
    #: The version judged, as typed, secrets and all: for Creators only.
    order_text = models.TextField(blank=True)
    character = models.ForeignKey(Character, models.RESTRICT, related_name="acts")
    #: Who played the Character at the time.
    player = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    question = models.CharField(max_length=QUESTION_LIMIT, blank=True)
    skill = models.CharField(max_length=60, blank=True)
    #: Shared by Acts rolled together, such as the two sides of a contest.
    group = models.CharField(max_length=LENGTH, blank=True)

    game = models.CharField(max_length=20)
    #: The dice and modifiers, in a shape that only the game reads.
    details = models.JSONField()
    #: One line for Creators, and the one that Players get once it is revealed.
    summary = models.TextField()
    public_summary = models.TextField()

    #: Whose toss or choice it waits for, in a game that has them. Blank once it is settled.
    waiting_on = models.CharField(max_length=200, blank=True)
    #: When it stopped waiting, if it ever waited.
    settled_at = models.DateTimeField(null=True)
    #: Whether it stopped waiting only after its order had been answered.
    is_settled_late = models.BooleanField(default=False)
    #: The result, published from the desk, that told it.
    told_in = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    is_set_aside = models.BooleanField(default=False)
    #: Whether its roller's next result tells it, where no order decides. None until they say.
    is_ticked = models.BooleanField(null=True)
    is_revealed = models.BooleanField(default=False)
    #: Counts its changes, so that a correction made from a stale page is refused.
    version = models.PositiveIntegerField(default=1)
    rolled_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    rolled_at = models.DateTimeField(default=clock.now)

    objects = ActQuerySet.as_manager()

    #: Whether `UNTOLD` holds. Only the desk and the Act's own page work it out.
    is_untold = False
    #: The Acts that were rolled with it. Only the record fills them in.
    partners: Sequence["Act"] = ()

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["land", "id"], name="acts_of_a_land"),
            models.Index(fields=["land", "player"], name="acts_by_player"),
            models.Index(fields=["land", "skill"], name="acts_by_skill"),
            models.Index(fields=["scene", "is_revealed", "rolled_at"], name="revealed_acts"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("act", args=[self.public_id])

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("No roll is ever deleted from the record.")

    @property
    def rules(self) -> Game:
        return game_named(self.game)

    @property
    def public_name(self) -> str:
        return self.character.name if self.character.is_known else "Someone"

    @property
    def line(self) -> str:
        """Who, what and how it fell, for Creators. Needs `character`."""
        return _line(self.character.name, self.question, self.summary)

    def line_for(self, viewer: Viewer) -> str:
        """Who, what and how it fell, for a viewer that it is visible to. Needs `character`."""
        if self.land_id in viewer.creator_of:
            return self.line
        return _line(self.public_name, self.question, self.public_summary)


def _line(name: str, question: str, summary: str) -> str:
    return " ".join(filter(None, [f"{name}:", question, summary]))


class ActChange(models.Model):
    """A correction or re-roll of an Act. For Creators only."""

    act = models.ForeignKey(Act, models.CASCADE, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    what = models.TextField()
    reason = models.CharField(max_length=REASON_LIMIT, blank=True)
    details_before = models.JSONField()
    summary_before = models.TextField()
    changed_at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]


class Mark(models.Model):
    """A modifier that was a Creator's own judgement, kept where it can be averaged and recalled."""

    act = models.ForeignKey(Act, models.CASCADE, related_name="marks")
    name = models.CharField(max_length=30)
    value = models.IntegerField()
    #: What it was given for.
    label = models.CharField(max_length=120, blank=True)
