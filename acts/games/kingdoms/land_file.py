"""What an Act of Kingdoms and Honor keeps."""

from acts.games.kingdoms.breakdown import RollBreakdown
from acts.land_format.game_part import GamePart
from acts.land_format.shapes import Flag, Line, ListOf, Maybe, Record, Whole
from kh_site.dice import MAX_SIDES

ITEMS = ListOf(Record({"label": Line(), "value": Whole()}))
DETAILS = Record(
    {
        "dice": Record({"count": Whole(1, 2), "sides": Whole(2, MAX_SIDES), "bonus": Whole(0, 0)}),
        "faces": ListOf(Whole(1, MAX_SIDES)),
        "species": Line(),
        "trait": Line(),
        "relevant": ITEMS,
        "comes_naturally": Flag(),
        "strategies": ITEMS,
        "writing": Whole(),
        "creativity": Whole(),
        "creation": Line(),
        "rulings": ITEMS,
        "conditions": ITEMS,
        "opponents": ITEMS,
        "from_scene": ListOf(Line()),
        "is_contest": Flag(),
        "foe": Line(),
        "is_repeat": Flag(),
        "takes_natural": Maybe(Flag()),
    },
    optional=["from_scene", "is_contest", "foe", "is_repeat", "takes_natural"],
    check=lambda details: RollBreakdown.read(details).roll,
)


LAND_FILE = GamePart(DETAILS)
