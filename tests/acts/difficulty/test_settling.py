"""An import's preview, in which a person settles what the reader cannot."""

import pytest
from django.core.management import CommandError

from acts.difficulty.lists import start_list
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry
from tests.acts.difficulty.test_importing import PAGE, kh, rules
from tests.support.tab import Tab

SIDES = "Attacker is\tMelee\tRanged\nProne\t-4\t-2\nDazzled\t-1\t-1"
ODD = "Task,DC\nPick a vault lock,25\nBribe,Law Level –5\nTrack,see text\nSwim,10 to 20\n"


def box(tab, column, situation):
    """The name of a field in the row of this situation."""
    row = tab.page.select_one(f".settling:has([value='{situation}'])")
    return row.select_one(f"[name^={column}]")["name"]


def test_the_preview_asks_which_column_is_the_modifier(cast):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=SIDES)
    assert "column B (Melee) and column C (Ranged) could each be the modifier" in tab.text
    tab.submit("Preview again", **{"modifier-column-0": "C"}).submit("Import")
    assert rules() == {"Prone": "−2", "Dazzled": "−1"}


def test_odd_rows_are_settled_in_place_and_the_signs_turned_in_one_click(cast):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=ODD)
    assert "Here a plus is easier" in tab.text
    assert "3 rows to settle" in tab.text
    track = box(tab, "modifier", "Track").removeprefix("modifier-")
    typed = {box(tab, "modifier", "Bribe"): "5", box(tab, "modifier", "Swim"): "lots"}
    tab.submit("Turn the signs", **typed, **{"leave-out": track})
    assert "“lots” is not a whole number" in tab.text
    assert "1 row to settle" in tab.text
    tab.submit("Preview again", **{box(tab, "modifier", "Swim"): "-1 per 10 feet"})
    assert rules() == {}
    tab.submit("Import")
    assert rules() == {"Pick a vault lock": "−25", "Bribe": "−5", "Swim": "−1 for every 10 feet"}
    assert Entry.objects.get(situation="Bribe").notes == "The table says “Law Level –5”."


def test_any_faulty_cell_is_mended_in_place_and_a_category_can_be_made_an_entry(cast):
    rows = "situation,modifier,per\nHail,,\nFog,-1,\nfog,-3,\nJump,-1,1.000\nHex,?,"
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=rows)
    assert "is read as a category" in tab.text
    typed = {
        box(tab, "modifier", "Hail"): "-2",
        box(tab, "situation", "fog"): "Thick fog",
        box(tab, "per", "Jump"): "1000",
        "leave-out-unread": "on",
    }
    tab.submit("Preview again", **typed).submit("Import")
    assert rules() == {"Hail": "−2", "Fog": "−1", "Thick fog": "−3", "Jump": "−1 for every 1000"}
    assert not Entry.objects.exclude(category="").exists()


def test_a_choice_that_was_not_previewed_imports_nothing(cast):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=SIDES)
    tab.submit("Preview again", **{"modifier-column-0": "C"})
    assert "Look it over first" in tab.submit("Import", **{"modifier-column-0": "B"}).text
    assert rules() == {}


def test_own_rulings_stand_unless_chosen_and_the_preview_names_their_list(cast, rain):
    sea = start_list(actor=cast.creator, land=cast.land, name="At sea")
    add_entry(actor=cast.creator, into=sea, ruling=Ruling("Light rain", -4))
    fog = add_entry(actor=cast.creator, into=sea, ruling=Ruling("Fog", -4))
    tab = Tab(cast.creator, PAGE).submit("Preview", rows="Light rain,-2\nFog,-2\nDusk,-1")
    assert "Light rain in Rulings from play Ruling: −1 → −2 It is also in At sea" in tab.text
    assert "Fog in At sea" in tab.text
    assert "1 kept as you had them" in tab.submit("Import", take=fog.public_id).text
    assert list(Entry.objects.order_by("pk").values_list("modifier", flat=True)) == [-1, -4, -2, -1]


def test_the_command_refuses_what_needs_a_person_and_takes_flags(tmp_path, capsys):
    sides, odd = tmp_path / "sides.txt", tmp_path / "odd.csv"
    sides.write_text(SIDES)
    odd.write_text(ODD, encoding="utf-8")
    with pytest.raises(CommandError, match=r"(?s)\(Melee\).*\(Ranged\).*--modifier-column"):
        kh("check", sides)
    with pytest.raises(CommandError, match="no column “Magic”"):
        kh("check", sides, "--modifier-column", "Magic")
    assert "Prone,-2," in kh("check", sides, "--modifier-column", "ranged")
    with pytest.raises(CommandError, match=r"Row 3, column B \(DC\): “Law Level –5”"):
        kh("check", odd)
    assert "lock,25," in kh("check", odd, "--leave-out-unread")
    said = capsys.readouterr().err
    assert "Left out. Row 4" in said
    assert "a plus is easier" in said
    assert "lock,-25," in kh("check", odd, "--leave-out-unread", "--turn-signs")


def test_a_row_to_settle_shows_the_modifier_that_it_came_with(cast):
    rows = "situation,modifier\nFog,-2\n,-3\nGale,9999"
    boxes = Tab(cast.creator, PAGE).submit("Preview", rows=rows).page.select(".box-modifier input")
    assert [one["placeholder"] for one in boxes] == ["Given: -3", "Given: 9999"]


def test_a_settled_row_says_what_the_table_had_and_no_longer_its_fault(cast):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows="Fog,-2\nIce,-1\nGale,see text")
    assert "“see text” is not a whole number" in tab.text
    tab.submit("Preview again", **{box(tab, "modifier", "Gale"): "-4"})
    assert "Settled The table says “see text”." in tab.text
    assert "not a whole number" not in tab.text


@pytest.mark.parametrize(
    ("header", "notes"),
    [
        ("Sky,DM,Effect", "Effect: see 12"),
        ("Sky,DM,Page", ""),
        ("Situation,Modifier,Effect", ""),
        ("Situation,Modifier,Page", ""),
        ("Situation,Modifier,Notes", "see 12"),
    ],
)
def test_another_column_becomes_notes_or_is_named_as_left_out(cast, header, notes):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=f"{header}\nFog,-2,see 12\nIce,-1,see 9")
    assert ("left out" in tab.text) == (not notes)
    tab.submit("Import")
    assert Entry.objects.get(situation="Fog").notes == notes
