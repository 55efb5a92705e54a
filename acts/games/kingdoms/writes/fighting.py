"""Rolls a round of a fight, as ordinary Acts under the contest rule."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.desk.models import Act
from acts.desk.writes import check_not_rolled
from acts.desk.writes.acts import record_acts
from acts.desk.writes.orders import note_all_judged
from acts.fights.models import Fight
from acts.fights.writes.fighting import close_round, open_round
from acts.games.kingdoms.attempt import Attempt, against
from acts.games.kingdoms.writes.recording import (
    break_down,
    note_uses,
    record_of,
    require_kingdoms_creator,
    share_writing,
)
from acts.games.kingdoms.writes.rolling import with_writing
from acts.scenes.models import Order
from characters.sheets.models import Character, Skill
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die
from kh_site.ids import new_public_id
from kh_site.prepared import prepared


@dataclass(frozen=True)
class Strike:
    """One fighter's attack, and the Skills that its target defends with."""

    attempt: Attempt
    target: Character
    defences: Sequence[Skill] = ()

    @property
    def opposed(self) -> Attempt:
        if any(skill.character_id != self.target.pk for skill in self.defences):
            raise PermissionDenied("Only a Character’s own Skills defend them.")
        opponents = against(self.defences)
        return replace(self.attempt, opponents=opponents, is_contest=True, foe=self.target.name)


@transaction.atomic
def roll_round(
    *,
    actor: User,
    fight: Fight,
    strikes: Sequence[Strike],
    defending: Sequence[Order] = (),
    number: int | None = None,
    die: DieSource = system_die,
) -> list[Act]:
    """One Act for each strike, all or none. Two who strike at each other are rolled together.

    `defending` has the orders that need no Act, and `number` is the round on the actor's page.
    """
    scene, land = fight.scene, fight.scene.land
    viewer = require_kingdoms_creator(actor, land)
    open_round(actor, fight, number)
    paired = _in_pairs(strikes)
    earlier: dict[int | None, list[Act]] = defaultdict(list)
    orders = [strike.attempt.order for strike in strikes if strike.attempt.order]
    for act in _acts_of([order.pk for order in orders]):
        earlier[act.order_id].append(act)
    kinds = {strike.attempt.character.species for strike in strikes}
    dice = {species.pk: species.dice_by_trait(land) for species in kinds}
    planned = []
    for strike, group in paired:
        attempt, order = strike.opposed, strike.attempt.order
        before = earlier[order.pk] if order else []
        if order and order.post.character_id != attempt.character.pk:
            raise PermissionDenied("An order’s Acts are its own Character’s.")
        if order and attempt.rolls_seen not in (None, len(before)):
            check_not_rolled(scene, order, attempt.rolls_seen)
        attempt = with_writing(attempt, before)
        breakdown = break_down(attempt, land, dice=dice[attempt.character.species_id])
        planned.append((attempt, breakdown, group, before))
    records = []
    for attempt, breakdown, group, before in planned:
        rolled = replace(breakdown, faces=breakdown.dice.roll(die))
        record = record_of(rolled, marks_writing=bool(attempt.order) and not before)
        marks = record.pop("marks")
        act = Act(
            character=attempt.character,
            order=attempt.order,
            order_version=attempt.order_version,
            # It names nobody, since a reveal shows it.
            question=f"Round {fight.round}.",
            skill=rolled.skill,
            group=group,
            **record,
        )
        records.append((act, marks))
    acts = record_acts(actor=actor, scene=scene, acts=records)
    for act, (attempt, breakdown, _, before) in zip(acts, planned, strict=True):
        share_writing(actor, before, breakdown.writing)
        if any(not pick.from_scene for pick in attempt.difficulties):
            note_uses(viewer, act, attempt)
    if defending:
        waiting = set(scene.orders.waiting().filter(pk__in=[order.pk for order in defending]))
        note_all_judged(actor, [(one, None, True) for one in defending if one in waiting])
    close_round(fight, zip(acts, (strike.target for strike, _ in paired), strict=True))
    return acts


@prepared
def _acts_of(orders: list[int]) -> QuerySet[Act]:
    return Act.objects.filter(order__in=orders).defer("order_text")


def _in_pairs(strikes: Sequence[Strike]) -> list[tuple[Strike, str]]:
    """Each strike and its Acts' group, followed at once by the one that answers it."""
    waiting = {strike.attempt.character: strike for strike in strikes}
    if not strikes:
        raise ValidationError("Nobody attacks, so there is nothing to roll.")
    if len(waiting) != len(strikes) or any(who == one.target for who, one in waiting.items()):
        raise ValidationError("Each fighter attacks once, and attacks someone else.")
    paired = []
    while waiting:
        strike = waiting.pop(next(iter(waiting)))
        answer = waiting.get(strike.target)
        if answer and answer.target == strike.attempt.character:
            group = new_public_id()
            paired += [(strike, group), (waiting.pop(strike.target), group)]
        else:
            paired.append((strike, ""))
    return paired
