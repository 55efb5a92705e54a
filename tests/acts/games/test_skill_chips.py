import pytest

from acts.games.skill_chips import Chip, arrange

NAMES = ["Jumping", "Observation", "Climbing", "Haggling", "Swimming", "Oratory", "Law"]


@pytest.mark.parametrize("count", range(3, len(NAMES) + 1))
def test_likely_skills_come_first_on_a_sheet_of_any_size(count):
    chips = [Chip(name, name, name, "1", is_ticked=False) for name in NAMES[:count]]
    first = arrange(chips, "She jumps, and climbs.", list).first
    assert [chip.name for chip in first[:3]] == ["Jumping", "Climbing", "Observation"]
    assert [chip.is_likely for chip in first[:3]] == [True, True, False]
