"""Entries and uses for tests."""

from pathlib import Path

from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import record_uses
from acts.difficulty.writes import add_entry, home_list
from kh_site.ids import new_public_id

CASES = Path(__file__).parent.parent / "acts" / "difficulty" / "cases"
JUMP = Ruling("Running jump", -1, 2, "feet", 12, "Movement", "leap gap")
RAIN = Ruling("Light rain", -1, category="Weather", keywords="drizzle")


def add(creator, land, ruling):
    return add_entry(actor=creator, into=home_list(land), ruling=ruling)


def use(creator, land, *picks, act=None, **details):
    record_uses(actor=creator, land=land, picks=picks, act=act or new_public_id(), **details)
