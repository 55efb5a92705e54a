"""Writes that begin and end rounds, and mark what is left of a turn."""

from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.games.krendel.models import Round
from acts.rules.krendel.turn import Turn
from acts.scenes.models import Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.web.versions import check_version

ALLOWANCES = ("standard", "bonus", "move", "free_counter")


@transaction.atomic
def begin_round(*, actor: User, scene: Scene, after: int = 0) -> Round:
    """`after` is the round that the actor saw running, or 0 for none."""
    last = _running(actor, scene, after)
    turns = {}
    if last:
        Round.objects.filter(pk=last.pk).update(is_over=True)
        turns = {who: asdict(Turn(**turn).in_next_round()) for who, turn in last.turns.items()}
    return Round.objects.create(scene=scene, number=after + 1, turns=turns)


@transaction.atomic
def end_rounds(*, actor: User, scene: Scene, after: int) -> None:
    _running(actor, scene, after)
    scene.krendel_rounds.filter(is_over=False).update(is_over=True)


@transaction.atomic
def mark_turn(
    *,
    actor: User,
    scene: Scene,
    number: int,
    character: Character,
    allowance: str,
    left: int,
    left_shown: str | None = None,
) -> None:
    """Spend what needed no test, such as a plain move, or give back what was spent in error."""
    running = _running(actor, scene, number)
    if running is None or allowance not in ALLOWANCES:
        raise ValidationError("Begin a round first.")
    turn = running.turn_of(character)
    check_version(
        left_shown,
        getattr(turn, allowance),
        f"What {character} has left has changed since this page was drawn. Look again.",
    )
    setattr(turn, allowance, left)
    running.keep(character, turn)


def _running(actor: User, scene: Scene, round_shown: int) -> Round | None:
    require_creator(actor, scene.land)
    lock(scene)
    running = Round.objects.running_in(scene)
    check_version(
        round_shown,
        running.number if running else 0,
        "The round has changed since this page was drawn. Look again.",
    )
    return running
