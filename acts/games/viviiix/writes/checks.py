"""A check, from the Creator's setting it up to the last toss."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.desk.models import Act
from acts.desk.writes import Judged, change_act, check_not_rolled, record_act
from acts.difficulty.picker import Pick
from acts.difficulty.uses import record_uses
from acts.games.asking import tell_creators, tell_player
from acts.games.sheet_access import lock_sheets, require_in_hand
from acts.games.viviiix import KEY
from acts.games.viviiix.check import Check, Side
from acts.games.viviiix.models import Toss
from acts.games.viviiix.writes.sheets import locked_unknown
from acts.notices.sending import settle
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die
from kh_site.lands.access import require_creator
from kh_site.numbers import signed


@transaction.atomic
def call_check(
    *,
    actor: User,
    scene: Scene,
    check: Check,
    prompt: str = "",
    question: str = "",
    tosses_now: bool = False,
    picks: Sequence[Pick] = (),
    order: Order | None = None,
    order_version: int | None = None,
    order_text: str = "",
    seen: int | None = None,
    die: DieSource = system_die,
) -> Act:
    """An NPC's die falls at once. A Player's waits for them, unless the Creator tosses it."""
    require_creator(actor, scene.land)
    ids = [side.character for side in check.sides if side.character]
    characters = {one.public_id: one for one in scene.land.characters.filter(public_id__in=ids)}
    if scene.land.game != KEY or len(characters) != len(ids):
        raise PermissionDenied("A check is between Characters of one Land that plays VI·VIII·X.")
    check_not_rolled(scene, order, seen, characters.get(check.sides[0].character))
    lock_sheets(*characters.values())
    for side in check.sides:
        if tosses_now or check.is_secret or not side.is_played:
            _let_fall(side, characters.get(side.character), die)
    first = check.sides[0]
    act = record_act(
        actor=actor,
        scene=scene,
        character=characters[first.character],
        order=order,
        order_version=order_version,
        question=question,
        skill=first.skill[:60],
        **_fields(check),
    )
    record_uses(
        actor=actor,
        land=scene.land,
        picks=picks,
        act=act.public_id,
        url=act.get_absolute_url(),
        question=question,
        order=order,
        text=order_text,
    )
    for place, side in enumerate(check.sides):
        if side.is_played and not check.is_secret:
            _hand_over(actor, act, place, side, characters[side.character], prompt)
    return act


@transaction.atomic
def toss_die(*, actor: User, toss: Toss, die: DieSource = system_die) -> None:
    """As its Player, or as a Creator for them. A die that has fallen stays as it fell."""
    viewer = require_in_hand(actor, toss.character)
    act = Act.objects.select_related("scene__land").get(pk=toss.act_id)
    check = _locked(act)
    toss.refresh_from_db(fields=["face", "is_by_proxy", "is_called_off"])
    if not toss.is_waiting:
        return
    if act.scene.closed_at:
        raise ValidationError(f"“{act.scene}” has been closed.")
    side = check.sides[toss.side]
    toss.face = _let_fall(side, toss.character, die)
    toss.is_by_proxy = toss.character.player_id != actor.pk
    toss.save(update_fields=["face", "is_by_proxy"])
    what = f"Tossed {side.name}’s d{side.row.sides}: {toss.face}"
    change_act(actor=actor, act=act, what=what, is_step=not toss.is_by_proxy, **_fields(check))
    settle(_key(toss))
    title, url = f"A Creator tossed for {toss.character}", toss.get_absolute_url()
    tell_player(actor=actor, act=act, character=toss.character, title=title, url=url)
    if not check.waiting_on and not viewer.runs(act.land):
        tell_creators(actor=actor, act=act, title=f"{toss.character} has tossed for {toss.skill}")


@transaction.atomic
def toss_all_for(*, actor: User, scene: Scene, character: Character) -> None:
    """Toss each die that waits for a Character in a scene, as a Creator."""
    require_creator(actor, scene.land)
    for toss in Toss.objects.waiting().filter(act__scene=scene, character=character).order_by("pk"):
        toss_die(actor=actor, toss=toss)


@transaction.atomic
def call_off(*, actor: User, act: Act) -> None:
    require_creator(actor, act.land)
    check = _locked(act)
    if not check.waiting_on:
        raise ValidationError("Nothing is left to toss in this check.")
    check.is_called_off = True
    for toss in act.tosses.waiting():
        settle(_key(toss))
    act.tosses.waiting().update(is_called_off=True)
    change_act(actor=actor, act=act, what="Called off", **_fields(check))


@transaction.atomic
def correct_check(
    *,
    actor: User,
    act: Act,
    version: int,
    modifier: int,
    threshold: int | None,
    reason: str,
    order_version: int | None = None,
) -> None:
    """Add a modifier that was forgotten, or move the threshold. The die stays as it fell."""
    require_creator(actor, act.land)
    check, changes = _locked(act), []
    if modifier:
        first = check.sides[0]
        first.modifiers = [*first.modifiers, ("Correction", modifier)]
        changes.append(f"Modifier {signed(modifier)}")
    if check.threshold is not None and threshold not in (None, check.threshold):
        changes.append(f"Threshold {check.threshold} → {threshold}")
        check.threshold = threshold
    if not changes:
        raise ValidationError("Give a modifier, or another threshold.")
    what = ", ".join(changes)
    change_act(
        actor=actor,
        act=act,
        what=what,
        reason=reason,
        version=version,
        order_version=order_version,
        **_fields(check),
    )


def _locked(act: Act) -> Check:
    lock(act.scene)
    act.refresh_from_db(fields=["details", "version"])
    return Check.from_data(act.details)


def _fields(check: Check) -> dict[str, Any]:
    return {
        "details": check.to_data(),
        "summary": check.summary,
        "public_summary": check.public_summary,
        "waiting_on": check.waiting_on,
        "marks": [Judged("Difficulty", check.sides[0].arc.modifier)],
    }


def _let_fall(side: Side, character: Character | None, die: DieSource) -> int:
    """Toss, and count the use."""
    side.face = side.arc.toss(die)
    if character and (secret := locked_unknown(character)):
        secret.uses[side.stat] = secret.uses.get(side.stat, 0) + 1
        secret.save(update_fields=["uses"])
    return side.face


def _hand_over(
    actor: User, act: Act, place: int, side: Side, character: Character, prompt: str
) -> None:
    toss = Toss.objects.create(
        act=act,
        side=place,
        character=character,
        prompt=prompt,
        skill=side.skill,
        level=side.row.skill,
        known_name=side.known_name,
        known=side.known,
        modifiers=side.row.modifiers,
        face=side.face,
        is_by_proxy=side.face is not None,
    )
    if toss.is_waiting:
        title, url = toss.owed, toss.get_absolute_url()
        tell_player(actor=actor, act=act, character=character, title=title, url=url, key=_key(toss))


def _key(toss: Toss) -> str:
    return f"{KEY}:{toss.public_id}"
