"""The sheets, house rules, checks and tosses of VI·VIII·X."""

from collections.abc import Iterator
from typing import Any

from acts.games.viviiix import models
from acts.games.viviiix.check import Check
from acts.land_format.game_part import GamePart
from acts.land_format.ids import Import
from acts.land_format.shapes import (
    Flag,
    Invalid,
    Line,
    ListOf,
    MapOf,
    Maybe,
    OneOf,
    Pair,
    PublicId,
    Record,
    Whole,
    require,
)
from acts.land_format.table import Table
from acts.rules.viviiix.stats import KNOWN_ABOVE, LEAST_STAT, MOST_SKILL, MOST_STAT, STATS
from acts.rules.viviiix.table import MOST_SIDES, RECONSTRUCTION
from kh_site.lands.models import Land

NAME = Line(models.NAME_LIMIT, is_needed=True)
STAT, LEVEL, FACE = Whole(LEAST_STAT, MOST_STAT), Whole(0, MOST_SKILL), Whole(1, MOST_SIDES)
UNKNOWN = OneOf(*KNOWN_ABOVE)
BY_FACE = ListOf(Whole(-MOST_SIDES, MOST_SIDES), most=MOST_SIDES)

SIDE = Record(
    {
        "name": Line(),
        "skill": Line(),
        "known": STAT,
        "unknown": STAT,
        "row": Record({"skill": LEVEL, "sides": FACE, "over": BY_FACE}),
        "modifiers": ListOf(Pair(Line(), Whole())),
        "character": PublicId(),
        "stat": OneOf(*KNOWN_ABOVE, ""),
        "known_name": Line(),
        "unknown_name": Line(),
        "is_played": Flag(),
        "face": Maybe(FACE),
    }
)


def _check_details(details: dict[str, Any]) -> None:
    check = Check.from_data(details)
    require(len(check.sides) == 1 + (check.threshold is None), "it needs a threshold or two sides")
    for side in check.sides:
        require((side.face or 0) <= side.row.sides, "a die shows a face that it does not have")
        require(side.stat or not side.character, "a Character’s side has no stat")


DETAILS = Record(
    {
        "sides": ListOf(SIDE, most=2),
        "threshold": Maybe(Whole()),
        "opponent_starts": Flag(),
        "is_called_off": Flag(),
        "is_secret": Flag(),
    },
    optional=["is_secret"],
    check=_check_details,
)


def _check_house_rules(rules: models.HouseRules, run: Import) -> None:
    try:
        require(len(rules.table) == len(RECONSTRUCTION), "it needs a row for each level of skill")
    except ValueError as error:
        raise Invalid(str(error)) from error


TABLES = [
    Table(
        "viviiix-house-rules",
        models.HouseRules,
        "land",
        "renamed rows grows_after",
        {
            "renamed": MapOf(OneOf(*STATS, *KNOWN_ABOVE), NAME),
            "rows": ListOf(Pair(FACE, BY_FACE)),
            "grows_after": Whole(1, 9_999),
        },
        most=1,
        finish=_check_house_rules,
    ),
    Table(
        "viviiix-sheets",
        models.Sheet,
        "character__land",
        "character known skills",
        {
            "known": Record(dict.fromkeys(STATS, STAT)),
            "skills": ListOf(Record({"name": NAME, "level": LEVEL, "stat": UNKNOWN})),
        },
    ),
    Table(
        "viviiix-unknown-stats",
        models.Unknown,
        "sheet__character__land",
        "sheet stats uses",
        {"stats": Record(dict.fromkeys(KNOWN_ABOVE, STAT)), "uses": MapOf(UNKNOWN, Whole(0))},
    ),
    Table(
        "viviiix-tosses",
        models.Toss,
        "act__land",
        """act side character prompt skill level known_name known modifiers asked_at face
        is_by_proxy is_called_off""",
        {"side": Whole(0, 1), "modifiers": BY_FACE, "face": Maybe(FACE)},
    ),
]


def faults_in(land: Land) -> Iterator[str]:
    if models.Sheet.objects.filter(character__land=land, unknown=None).exists():
        yield "a sheet has no Unknown Stats"
    tosses = models.Toss.objects.filter(act__land=land).select_related("act", "character")
    for toss in tosses.iterator(200):
        sides = Check.from_data(toss.act.details).sides[toss.side :]
        stated = (toss.character.public_id, toss.modifiers, toss.face)
        if not sides or (sides[0].character, sides[0].row.modifiers, sides[0].face) != stated:
            yield "a toss does not match its check"


LAND_FILE = GamePart(DETAILS, TABLES, faults_in)
