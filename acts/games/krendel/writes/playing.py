"""A test, from the Creator's roll through each side's choices to the sheets."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.desk.writes import Judged, change_act, check_not_rolled, record_act
from acts.difficulty.uses import record_uses
from acts.games.asking import tell_creators, tell_player
from acts.games.krendel import KEY
from acts.games.krendel.models import Round, SkillTest
from acts.games.krendel.plan import Plan
from acts.games.krendel.writes.rounds import begin_round
from acts.games.krendel.writes.sides import SheetSide, seat_sides
from acts.games.sheet_access import require_in_hand
from acts.notices.sending import settle
from acts.rules.krendel import Refused
from acts.rules.krendel.play import Play
from acts.rules.krendel.standing import run_on
from acts.rules.krendel.state import Side, Stage
from acts.scenes.models import Order, Scene
from acts.scenes.writes import lock
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.dice import DieSource, system_die
from kh_site.lands.access import require_creator
from kh_site.numbers import signed
from kh_site.web.versions import Stale, check_version

Move = Callable[[Play], None]
ALREADY_MADE = "That choice has already been made, or the test has changed, so nothing was spent."


@transaction.atomic
def roll_test(
    *,
    actor: User,
    scene: Scene,
    plan: Plan,
    order: Order | None = None,
    order_version: int | None = None,
    order_text: str = "",
    seen: int | None = None,
    die: DieSource = system_die,
) -> SkillTest:
    """Roll, and go as far as standing choices allow. An open attack begins the rounds."""
    require_creator(actor, scene.land)
    if scene.land.game != KEY or (plan.target and plan.target.land_id != scene.land_id):
        raise PermissionDenied("A test is between Characters of one Land that plays Krendel.")
    if plan.target == plan.character:
        raise ValidationError({"target": "Choose someone else, or nobody."})
    check_not_rolled(scene, order, seen, plan.character)
    running = Round.objects.running_in(scene)
    if running is None and plan.target and plan.action.harms and plan.is_open:
        running = begin_round(actor=actor, scene=scene)
    test = SkillTest(
        target=plan.target, round=running, is_open=plan.is_open, asks_for_npcs=plan.asks_for_npcs
    )
    own, other = seat_sides(test, scene, plan.character, order)
    defender = other.fighter if other else None
    with _by_the_rules():
        play = Play.begin(plan.terms, own.fighter, defender, die, plan.allowance)
    details = {"modifiers": plan.modifiers, "item": plan.item.name if plan.item else ""}
    test.act = act = record_act(
        actor=actor,
        scene=scene,
        character=plan.character,
        order=order,
        order_version=order_version,
        question=plan.question,
        skill=plan.skill,
        marks=[Judged("Difficulty", plan.terms.modifier)],
        **_carry_on(actor, scene, test, play, own, other, details),
    )
    test.save()
    record_uses(
        actor=actor,
        land=scene.land,
        picks=plan.picks,
        act=act.public_id,
        url=act.get_absolute_url(),
        question=plan.question,
        order=order,
        text=order_text,
    )
    _ask_next(actor, test)
    _tell_the_fallen(actor, test, own, other)
    return test


@transaction.atomic
def choose(*, actor: User, test: SkillTest, move: Move, die: DieSource = system_die) -> None:
    """Make the choice that is due, as its Player or as a Creator, unless `test` is stale."""
    act, version = test.act, test.act.version
    _lock(test)
    if act.version != version or not test.waiting_since:
        raise Stale(ALREADY_MADE)
    chooser = test.chooser
    if chooser and move is not Play.call_off:
        viewer = require_in_hand(actor, chooser)
    else:
        viewer = require_creator(actor, act.land)
    if act.scene.closed_at and move is not Play.call_off:
        raise ValidationError(f"“{act.scene}” has been closed.")

    play, own, other = _resume(test, die)
    side, said = play.state.chooser, len(play.state.lines)
    with _by_the_rules():
        move(play)
    stood_in_for = chooser if chooser and chooser.player_id != actor.pk else None
    if stood_in_for and side and move is not Play.call_off:
        play.state.credit(side, said, "decided by a Creator")
    fields = _carry_on(actor, act.scene, test, play, own, other, act.details)
    # The test tells its own steps. The Act's history is for where a Creator stepped in.
    what = "Called off" if move is Play.call_off else f"Decided for {stood_in_for}"
    is_step = not stood_in_for and move is not Play.call_off
    change_act(actor=actor, act=act, what=what, is_step=is_step, **fields)
    test.save()

    _ask_next(actor, test)
    _tell_the_fallen(actor, test, own, other)
    if stood_in_for and test.chooser != stood_in_for:
        title, url = f"A Creator decided for {stood_in_for}", test.get_absolute_url()
        tell_player(actor=actor, act=act, character=stood_in_for, title=title, url=url)
    if play.state.stage == Stage.SETTLED and not viewer.runs(act.land):
        tell_creators(actor=actor, act=act, title=f"{act.character}’s test is settled")


@transaction.atomic
def correct_test(
    *,
    actor: User,
    test: SkillTest,
    version: int,
    modifier: int,
    reason: str,
    counter_modifier: int = 0,
    order_version: int | None = None,
    die: DieSource = system_die,
) -> None:
    """Move a target number, keep the dice, and adjust the sheets. `version` is the one shown."""
    act = test.act
    require_creator(actor, act.land)
    _lock(test)
    check_version(
        version,
        act.version,
        "This test was changed while you looked at it. Check it, then try again.",
    )
    if not (modifier or counter_modifier):
        raise ValidationError({"modifier": "Give a modifier, such as −2."})
    if act.scene.closed_at:
        raise ValidationError(f"“{act.scene}” has been closed. Reopen it to correct a test.")
    play, own, other = _resume(test, die)
    running = Round.objects.running_in(act.scene)
    is_same_round = running is not None and running.pk == test.round_id
    details, what = act.details, []
    if modifier:
        play.correct(modifier, is_same_round=is_same_round)
        details = details | {"modifiers": [*details["modifiers"], ("Correction", modifier)]}
        what.append(f"Modifier {signed(modifier)}")
    if counter_modifier:
        with _by_the_rules():
            play.correct_counter(counter_modifier, is_same_round=is_same_round)
        what.append(f"Counter’s modifier {signed(counter_modifier)}")
    change_act(
        actor=actor,
        act=act,
        what=", ".join(what),
        reason=reason,
        version=version,
        order_version=order_version,
        marks=[Judged("Difficulty", play.state.terms.modifier)],
        **_carry_on(actor, act.scene, test, play, own, other, details),
    )
    test.save()
    _ask_next(actor, test)
    _tell_the_fallen(actor, test, own, other)


@transaction.atomic
def take_over_choices(*, actor: User, scene: Scene, character: Character) -> None:
    """The choices that wait for a Character in a scene fall to the Creators."""
    require_creator(actor, scene.land)
    lock(scene)
    for test in SkillTest.objects.filter(act__scene=scene, chooser=character):
        test.chooser = None
        test.save(update_fields=["chooser"])
        change_act(
            actor=actor,
            act=test.act,
            what=f"{character} left the scene",
            details=test.act.details,
            summary=test.act.summary,
            public_summary=test.act.public_summary,
            waiting_on=f"a Creator to {test.state.owed}",
        )
        _ask_next(actor, test)


def _lock(test: SkillTest) -> None:
    """Lock its scene, and read the test afresh."""
    act = test.act
    lock(act.scene)
    act.refresh_from_db(fields=["details", "version", "waiting_on"])
    test.refresh_from_db(fields=["chooser", "waiting_since"])
    # A refresh drops the Act, which is the key. The one above is the one that is kept current.
    test.act = act


def _resume(test: SkillTest, die: DieSource) -> tuple[Play, SheetSide, SheetSide | None]:
    own, other = seat_sides(test, test.act.scene, test.act.character, test.act.order)
    return Play(test.state, own.fighter, other.fighter if other else None, die), own, other


def _carry_on(
    actor: User,
    scene: Scene,
    test: SkillTest,
    play: Play,
    own: SheetSide,
    other: SheetSide | None,
    details: dict[str, Any],
) -> dict[str, Any]:
    """Apply standing choices, and store the sheets. Returns the Act's fields."""
    state = play.state
    run_on(play, own.standing, (other or own).standing)
    for seated in filter(None, [own, other]):
        seated.store(actor, state.terms.action)
    due: Character | None = None
    if state.chooser in (Side.ACTOR, Side.TARGET):
        due = other.character if other and state.chooser == Side.TARGET else own.character
    test.chooser = due if due and not (due.is_npc or _has_left(scene, due)) else None
    test.waiting_since = clock.now() if state.chooser else None
    summary = f"{state.terms.action} with {state.terms.skill}: {state.roll}. {state.outcome}"
    return {
        "details": details | {"state": state.to_data()},
        "summary": summary.strip(),
        "public_summary": summary.strip(),
        "waiting_on": f"{test.chooser or 'a Creator'} to {state.owed}" if state.chooser else "",
    }


def _has_left(scene: Scene, character: Character) -> bool:
    ends = scene.presences.filter(character=character).values_list("left_at", flat=True)
    return bool(ends) and all(ends)


def _ask_next(actor: User, test: SkillTest) -> None:
    act, url, title = test.act, test.get_absolute_url(), test.owed
    key = f"{KEY}:{act.public_id}"
    settle(key)
    if test.chooser:
        tell_player(actor=actor, act=act, character=test.chooser, title=title, url=url, key=key)
    elif test.waiting_since:
        tell_creators(actor=actor, act=act, title=title, url=url, key=key)


def _tell_the_fallen(actor: User, test: SkillTest, *sides: SheetSide | None) -> None:
    """Standing choices can take a Character to 0 Health with nothing asked of their Player."""
    for character in [side.character for side in sides if side and side.is_knocked_down]:
        title, url = f"{character} is down, at 0 Health", test.get_absolute_url()
        tell_player(actor=actor, act=test.act, character=character, title=title, url=url)


@contextmanager
def _by_the_rules() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise ValidationError(str(refusal)) from refusal
