"""What the three games' panels share: the order of Skills, and the line of advice."""

import pytest

from acts.difficulty.uses import Pick
from acts.games.kingdoms.attempt import against_rank
from acts.rules.reasons import main_reason
from characters.sheets.writes import set_skill
from tests.support.cast import trait
from tests.support.desk import at_desk, roll, skill_ids
from tests.support.other_games import krendel_table, viviiix_table

MORE = [
    "Archery",
    "Dodge",
    "Haggling",
    "Lockpicking",
    "Riding",
    "Singing",
    "Stealth",
    "Swimming",
    "Whittling",
]


def train(cast, character):
    for name in MORE:
        set_skill(actor=cast.creator, character=character, name=name, rank=1, trait=trait("Body"))


def chips(tab, selector):
    return [next(chip.stripped_strings) for chip in tab.page.select(selector)]


def test_likely_and_lately_used_skills_come_first_and_none_is_ticked(cast):
    train(cast, cast.isolde)
    roll(cast, (5, 5), skills=["Whittling"])
    cast.order(cast.isolde, "She creeps through the shadows, and swims for it.")
    tab = at_desk(cast)
    assert chips(tab, ".skills .chips > .chip") == ["Swimming", "Stealth", "Whittling", "Jumping"]
    assert chips(tab, ".likely") == ["Swimming", "Stealth"]
    assert len(chips(tab, ".skills .chip")) == cast.isolde.skills.count()
    assert tab.value("skills") is None
    assert "%" not in tab.text_in("#odds")
    tab.submit("Show the odds", skills=skill_ids(cast.isolde, "Riding"))
    assert "Riding" in chips(tab, ".skills .chips > .chip")
    assert "% success" in tab.text_in("#odds")


def test_the_defence_that_was_last_used_comes_before_the_guesses(cast):
    train(cast, cast.bram)

    def contest():
        return at_desk(cast, "none", mode="contest", who=cast.isolde.public_id).submit("Bram")

    tab = contest()
    assert set(chips(tab, ".defence .chips > .chip")[-4:-2]) == {"Parry", "Dodge"}
    assert "%" not in tab.text_in("#odds")
    tab.submit("Roll", **{"b-defences": skill_ids(cast.bram, "Riding")})
    assert chips(contest(), ".defence .chips > .chip")[-4] == "Riding"


def test_krendel_folds_its_skills_and_says_why_a_test_hit(cast, script_dice):
    table = krendel_table(cast)
    table.give(table.hero, skills=dict.fromkeys(MORE, 3))
    desk = table.desk(table.order("She picks the lock."))
    assert chips(desk, "[data-one-skill] .chips > .chip")[0] == "Lockpicking"
    assert len(chips(desk, ".more-skills .chip")) == 5
    assert "%" not in desk.text_in("#roll-odds")
    script_dice(6)
    desk.submit("Roll", skill="Whittling")
    assert "a hit thanks to Whittling +3" in desk.text_in(".advice")


def test_viviiix_marks_its_skills_and_says_why_a_check_failed(cast, script_dice):
    table = viviiix_table(cast)
    desk = table.desk(table.order("She draws her sword."))
    assert chips(desk, ".likely") == ["Swordplay"]
    assert "%" not in desk.text_in("#roll-odds")
    script_dice(3)
    fog = {"difficulty-label-0": "Fog", "difficulty-value-0": "-20"}
    desk.submit("Roll", skill="skill:Swordplay", threshold=3, tosser="creator", **fog)
    assert "against 3, failure · owing to Fog −20" in desk.text_in(".advice")


@pytest.mark.parametrize(
    ("faces", "judged", "advice"),
    [
        ((6, 5), {"opponents": against_rank(7)}, "8 setback · owing to the opponent’s Rank −7"),
        ((9, 9), {"difficulties": [Pick("Mud", -5)]}, "17 positive · despite Mud −5"),
        ((1, 2), {}, "7 setback · despite Jumping +4"),
        ((10, 10), {}, "24 absolute success · by the dice alone"),
        ((1, 1), {"creativity": 3}, "a natural low: your choice"),
    ],
)
def test_the_advice_names_one_cause(cast, faces, judged, advice):
    roll(cast, faces, skills=["Jumping"], **judged)
    assert advice in at_desk(cast).text_in(".advice")


def test_small_modifiers_that_only_matter_together_are_not_put_down_to_the_dice():
    small = [("Rain", -1), ("Fog", -2), ("Mud", -2), ("Luck", 1)]
    reason = main_reason(small, 8, lambda total: 1 if total >= 12 else -1)
    assert (reason.link, reason.label, reason.is_decisive) == ("owing to", "Fog", False)
