"""NPCs by the batch, stock NPCs, and the guesses that a table starts from."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.fights import guessing
from acts.fights.models import Fight, fight_url
from acts.fights.npc_line import read_line
from acts.fights.writes import add_npcs, save_stock_npc
from acts.scenes.writes import open_scene
from characters.sheets.models import Character
from characters.sheets.terms import write_terms
from characters.sheets.writes import create_character
from tests.support.fights import AtTable, fight_with
from tests.support.tab import Tab


def test_a_line_is_read_however_it_is_typed():
    def read(line):
        return [(one.size, one.name, write_terms(one.terms)) for one in read_line(line)]

    for line in ["6 × Guard", "6x Guard", "6xGuard", "6 X Guard", "6*Guard", "6 Guard", "Guard x6"]:
        assert read(f" {line} ,Halberd  +3") == [(6, "Guard", "Halberd 3")], line
    assert read("6 Xorn; Max, Two-handed sword: 4 (Might), Horse;") == [
        (6, "Xorn", ""),
        (None, "Max", "Two-handed sword 4 (Might), Horse"),
    ]


def test_a_bad_line_makes_nobody_says_why_and_comes_back(cast):
    tab = Tab(cast.creator, fight_url(cast.scene))
    for line, cause in [
        ("2 × Guard; Captain, Sword 11", "a number from 1 to 10"),
        ("Guard, Halberd", "If it is a Skill, give its Rank"),
        ("Guard, Halberd 3 (Luck)", "no Trait called Luck"),
        ("Guard, Pike 1, pike 2", "Pike is here twice"),
        ("Guard, Pike 1, 2 × Archer", "Put a semicolon before"),
        ("0 × Guard", "is nobody"),
        ("6 ×", "needs a name"),
        ("41 × Guard", "40 NPCs at most"),
        ("Bram, Axe 2", "Bram has a sheet"),
        ("G" * 56, "55 characters"),
    ]:
        assert cause in tab.submit("Begin the fight", npcs=line).text
        assert tab.value("npcs") == line
    assert (Character.objects.count(), Fight.objects.count()) == (2, 0)
    with pytest.raises(PermissionDenied):
        add_npcs(actor=cast.player1, scene=cast.scene, line="Guard")
    with pytest.raises(ValidationError, match="1,000"):
        add_npcs(actor=cast.creator, scene=cast.scene, line="a;" * 501)


def test_batches_number_on_and_a_stock_npc_serves_every_scene(cast):
    baron = create_character(actor=cast.creator, land=cast.land, name="Baron Aldous")
    fight_with(cast, "2 × Charger, Horse, Kick 2 (Strength)")
    tab = AtTable(cast.creator, cast.scene).press("Add to the fight", npcs="charger; baron aldous")
    assert tab.chosen("Charger 3")[1] == "Kick 2"
    assert tab.row("Baron Aldous")
    assert baron not in cast.scene.cast()
    tab.submit("Leave the fight", within=".fighter[aria-label='Charger 2']")
    assert tab.row("Charger 2") is None
    assert tab.press("Charger 2 joins in").row("Charger 2")
    tab.submit("Leave the fight and the scene", within=".fighter[aria-label='Charger 3']")
    assert [one.name for one in cast.scene.cast().filter(player=None)] == ["Charger 1", "Charger 2"]

    tab.press("Save as the stock NPC “Charger”")
    save_stock_npc(actor=cast.creator, character=cast.land.characters.get(name="Charger 2"))
    assert cast.land.stock_npcs.get().terms == "Horse, Kick 2 (Strength)"
    yard = open_scene(actor=cast.creator, land=cast.land, title="The Yard", body="Straw.")
    Tab(cast.creator, fight_url(yard)).submit("Only add them to the scene", npcs="2 * charger")
    sheets = [(one.name, one.species.name, one.skills.get().trait.name) for one in yard.cast()]
    assert sheets == [("Charger 1", "Horse", "Strength"), ("Charger 2", "Horse", "Strength")]
    assert not yard.fights.exists()
    tab.press("Remove the stock NPC Charger")
    assert not cast.land.stock_npcs.exists()


def test_guesses_prefer_the_weapon_in_the_order_and_spread_the_targets():
    def guess(order="", is_made_to_fight=False, **skills):
        options = [guessing.Option(name, name, name, rank) for name, rank in skills.items()]
        options.append(guessing.Option("none", "none"))
        attack = guessing.likely_attack(options, order, is_made_to_fight=is_made_to_fight)
        defence = guessing.likely_defence(options, attack, is_made_to_fight=is_made_to_fight)
        return attack.key, defence.key

    assert guess(Singing=9, Longsword=4, Dodging=2) == ("Longsword", "Longsword")
    assert guess("She looses an arrow.", Rapier=5, Archery=3) == ("Archery", "none")
    assert guess("He sings, daggers out.", Singing=9, Axe=5, Dagger=3, Parry=6) == (
        "Dagger",
        "Parry",
    )
    assert guess(Singing=9) == ("none", "none")
    assert guess(is_made_to_fight=True, Goring=3) == ("Goring", "Goring")
    foes = dict.fromkeys([1, 2], (7, 8, 9)) | dict.fromkeys([7, 8, 9], (1, 2))
    assert guessing.spread({}, foes) == {1: 7, 2: 8, 7: 1, 8: 2, 9: 1}
    assert guessing.target_named({1: "Guard 1", 2: "Guard 12"}, "At guard 12, not Guard 1!") == 2
