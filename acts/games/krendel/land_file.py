"""Krendel's sheets, actions, rounds and tests."""

from collections.abc import Iterator
from typing import Any

from acts.games.krendel import models
from acts.games.krendel.models.action import NAME_LIMIT
from acts.land_format.game_part import GamePart
from acts.land_format.shapes import (
    Flag,
    Line,
    ListOf,
    MapOf,
    Matching,
    Maybe,
    OneOf,
    Pair,
    PublicId,
    Record,
    Text,
    Whole,
    require,
)
from acts.land_format.table import Table
from acts.rules.krendel.fighter import MOST_KARMA
from acts.rules.krendel.roll import SIDES
from acts.rules.krendel.state import Side, Stage, State
from kh_site.lands.models import Land

NAME = Line(NAME_LIMIT, is_needed=True)
FEW, POINTS, COST = Whole(-100, 100), Whole(0, 9_999), Whole(1, 100)
SIDE = OneOf("actor", "target", "creator")

OPTIONS = ListOf(
    Record({"name": NAME, "cost": COST, "most": Maybe(COST)}, optional=["most"]), most=50
)
_CHOICES = {
    "karma_to_hit": Whole(0, MOST_KARMA),
    "on_miss": OneOf("ask", "accept", "alternate"),
    "divide": OneOf("ask", "main", "action", "refund"),
    "counter": Matching(r"ask|best|never|with:[^\0\n\r\ud800-\udfff]{1,200}", "a way to counter"),
    "further_counter": OneOf("ask", "free", "action"),
}
CHOICES = Record(_CHOICES, optional=_CHOICES)
TURN = Record(dict.fromkeys(["standard", "bonus", "move", "free_counter"], Whole()))
ROLL = Record({"face": Whole(1, SIDES), "target": Whole(), "bought": FEW, "is_rerolled": Flag()})
OFFERS = ListOf(
    Record(
        {
            "key": Matching("[a-z0-9_-]{1,40}", "a key"),
            "name": Line(),
            "cost": COST,
            "most": Maybe(POINTS),
            "further_cost": Maybe(COST),
        }
    ),
    most=200,
)
TERMS = Record(
    {
        "action": Line(),
        "skill": Line(),
        "level": POINTS,
        "offers": OFFERS,
        "modifier": Whole(),
        "power": POINTS,
        "base_damage": Maybe(POINTS),
        "counter_skills": ListOf(Line()),
        "counter_modifier": Whole(),
        "counter_offers": OFFERS,
    }
)


def _check_state(data: dict[str, Any]) -> None:
    state = State.from_data(data)
    require(state.stage != Stage.COUNTERED or state.counter, "its counter has no roll")
    require(state.stage != Stage.DEFENCE or state.terms.counter_skills, "nothing can counter it")


STATE = Record(
    {
        "terms": TERMS,
        "roll": ROLL,
        "stage": OneOf("rolled", "defence", "countered", "alternate", "divide", "settled"),
        "counter": Maybe(ROLL),
        "cancelled": Whole(0, 100),
        "raised_by": FEW,
        "is_alternate": Flag(),
        "outcome": Text(),
        "lines": ListOf(Record({"side": SIDE, "text": Text(), "by": Line()})),
        "effects": MapOf(
            OneOf("counter", "alternate", "action"),
            MapOf(SIDE, MapOf(Line(), Whole(-9_999, 9_999))),
        ),
    },
    optional=["effects"],
    check=_check_state,
)
DETAILS = Record({"modifiers": ListOf(Pair(Line(), Whole())), "item": Line(), "state": STATE})

TABLES = [
    Table(
        "krendel-actions",
        models.Action,
        "land",
        "key name options takes harms informs power counter_skills",
        {
            "key": Matching("[a-z0-9]{1,12}", "a key"),
            "options": OPTIONS,
            "takes": OneOf("standard", "move", "trifle"),
            "counter_skills": ListOf(NAME),
        },
    ),
    Table(
        "krendel-sheets",
        models.Sheet,
        "character__land",
        "character health full_health power full_power karma skills other_skills choices made_for",
        {"karma": Whole(0, MOST_KARMA), "skills": MapOf(NAME, POINTS), "choices": CHOICES},
        finish=lambda sheet, run: require(
            sheet.health <= sheet.full_health and sheet.power <= sheet.full_power,
            "it has more than its full Health or power",
        ),
    ),
    Table(
        "krendel-items",
        models.Item,
        "character__land",
        "character name options base_damage is_for_counters skills",
        {"options": OPTIONS, "skills": ListOf(NAME)},
    ),
    Table(
        "krendel-order-choices",
        models.OrderChoices,
        "order__scene__land",
        "order choices",
        {"choices": CHOICES},
    ),
    Table(
        "krendel-rounds",
        models.Round,
        "scene__land",
        "scene number is_over turns",
        {"turns": MapOf(PublicId(), TURN)},
        has_numbers=True,
    ),
    Table(
        "krendel-tests",
        models.SkillTest,
        "act__land",
        "act target round is_open asks_for_npcs waiting_since chooser",
    ),
]


def faults_in(land: Land) -> Iterator[str]:
    if land.acts.filter(krendel_test=None).exists():
        yield "an Act has no test"
    for test in models.SkillTest.objects.filter(act__land=land).select_related("act").iterator(200):
        state, sides = test.state, {Side.ACTOR: test.act.character_id, Side.TARGET: test.target_id}
        named: set[str | None] = {state.chooser, *(line.side for line in state.lines)}
        named |= {side for step in state.effects.values() for side in step}
        needs_target = Side.TARGET in named or state.terms.counter_skills or state.counter
        if test.target_id == test.act.character_id or (needs_target and not test.target_id):
            yield "a test lacks its target"
        due = sides.get(state.chooser) if state.chooser else None
        if bool(state.chooser) != bool(test.waiting_since) or test.chooser_id not in (None, due):
            yield "a test waits for the wrong choice"


LAND_FILE = GamePart(DETAILS, TABLES, faults_in)
