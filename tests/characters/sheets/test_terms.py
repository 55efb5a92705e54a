"""Lists of Skills as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.sheets.terms import Term, read_names, read_terms, write_names, write_terms


@pytest.mark.parametrize(
    "typed",
    [
        "Rapier 5, Small talk 4",
        "Rapier 5, and Small talk 4.",
        "Rapier 5 and Small talk 4",
        "Rapier 5 Small talk 4",
        "Rapier 5 / Small talk 4",
        "Skills: Rapier: 5; Small talk = 4;",
        "Skills\r\n\r\nRapier\xa05\r\nSmall  talk +4\r\n",
        "Skill\tRank\nRapier\t5\nSmall talk\t4.0",
        "Rapier\t5\tSmall talk\t4",
        "Rapier\tSinging\tSmall talk\n5\t\t4",
        "5\tRapier\n4\tSmall talk",
        "Rapier,5\nSmall talk,4",
        "Rapier\n5\nSmall talk\n4",
        "Rapier (5), Small talk [4]",
        "Rapier (Rank 5), Small talk lvl 4",
        "• Rapier – 5\n• Small talk — 4",
        "- Rapier-5\n* Small talk+4",
        "Rapier 5 • Small talk 4",
        "1. Rapier 5\n2) Small talk 4",
        "5 Rapier, +4 Small talk",
        "5 - Rapier\nRank 4: Small talk",
        "**Rapier:** 5\n[b]Small talk[/b] 4",
        "Rapier ....... 5\nSmall talk....4",
        "| Skill | Rank |\n|---|--:|\n| Rapier | 5 |\n| Small talk | 4 |",
    ],
)
def test_skills_are_read_however_they_are_written(typed):
    assert read_terms(typed) == ([Term("Rapier", 5), Term("Small talk", 4)], [])


@pytest.mark.parametrize(
    "typed",
    [
        "Kick 3 (Manual Dexterity)",
        "Kick (Manual Dexterity): 3",
        "Kick 3 [Manual Dexterity]",
        "Kick (3, Manual Dexterity)",
        "Kick (Manual Dexterity, 3)",
        "Kick (3) (Manual Dexterity)",
        "Kick\t3\tManual Dexterity",
        "Kick\tManual Dexterity\t3",
        "Kick 3 - Manual Dexterity",
        "3 Kick (Manual Dexterity)",
    ],
)
def test_a_trait_may_stand_on_either_side_of_the_rank(typed):
    [term], faults = read_terms(typed)
    assert (term.with_note_among(["manual dexterity"]), faults) == (
        Term("Kick", 3, "Manual Dexterity"),
        [],
    )


def test_a_name_keeps_its_own_marks_and_what_is_not_read_is_named():
    terms, faults = read_terms("Lore (Ships, old) 2, Two–handed axe 1, Luck -1, Bow 2.5, 7, ?")
    assert terms == [
        Term("Lore (Ships, old)", 2),
        Term("Two–handed axe", 1),
        Term("Luck", -1),
        Term("Bow 2.5"),
    ]
    assert len(faults) == 1
    assert "? 7" in faults[0]


def test_possessions_keep_their_numbers_and_conditions_give_up_only_a_signed_one():
    assert read_names("2 daggers, Rope (50 ft, silk)") == [
        Term("2 daggers"),
        Term("Rope (50 ft, silk)"),
    ]
    assert read_names("- Rope, 50 feet\n- Lamp") == [Term("Rope, 50 feet"), Term("Lamp")]
    assert read_names("Wounded (−2); Ward 3", are_signed=True) == [
        Term("Wounded", -2),
        Term("Ward 3"),
    ]


PIECES = [*'aB5 ,;"()[]-+.:|•é', "Rank ", "Skills", " and ", " 3", " -2", "**"]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
TIDY = st.lists(
    NAMES.map(lambda name: " ".join(name.split())).filter(bool), max_size=4, unique_by=str.casefold
)


@given(TIDY, st.integers(1, 10), st.sampled_from(["", "Might"]))
def test_what_is_written_is_read_back_the_same(names, rank, note):
    skills = [Term(name, rank, note) for name in names]
    assert read_terms(write_terms(skills)) == (skills, [])
    things = [Term(name) for name in names]
    assert read_names(write_names(things)) == things
    ailments = [Term(name, -rank if note else None) for name in names]
    assert read_names(write_names(ailments, are_signed=True), are_signed=True) == ailments
