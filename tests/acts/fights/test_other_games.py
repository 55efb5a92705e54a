"""Fights where the Players toss and choose: each row leads to the game's own panel."""

from acts.desk.models import Act
from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.fights.models import fight_url
from acts.games.base import owed_by
from acts.games.krendel.models import Round
from acts.games.krendel.writes.sheets import make_foe
from acts.games.viviiix.check import Check
from acts.scenes.writes import move_out
from kh_site.lands.viewer import Viewer
from tests.support.fights import AtTable
from tests.support.other_games import krendel_table, viviiix_table
from tests.support.tab import Tab


def begin(table, line):
    Tab(table.creator, fight_url(table.scene)).submit("Begin the fight", npcs=line)
    return AtTable(table.creator, table.scene)


def test_krendel_has_foes_by_the_batch_its_own_rounds_and_a_panel_filled_in(cast, script_dice):
    table = krendel_table(cast)
    make_foe(actor=table.creator, scene=table.scene, name="Bandit", level=1, health=4)
    set_scene_modifier(actor=table.creator, scene=table.scene, label="Fog", value=-1)
    order = table.order("Hild swings at Bandit 3.")
    tab = begin(table, "2 × Bandit, Melee 2, health 6, Weapon 3")
    third = table.land.characters.get(name="Bandit 3")
    sheet = table.sheet(third)
    assert (sheet.health, sheet.skills, sheet.made_for) == (6, {"Melee": 2}, table.scene)
    assert tab.chosen("Hild") == ("Bandit 3", "Melee 3")
    assert tab.chosen("Finn") == ("Bandit", "Melee 0")
    assert "Bandit 2" not in table.in_scene(cast.player1).html

    tab.press("Begin a round").press("Save as the stock NPC “Bandit”")
    assert Round.objects.running_in(table.scene).number == 1
    assert tab.press("Open the panel for Finn").value("other_skill") == "Melee"
    tab.again().press("Open the panel for Hild")
    script_dice(*[10] * 4)
    tab.submit("Roll", within="#roll-form")
    act = order.acts.get()
    assert (act.skill, act.krendel_test.target) == ("Melee", third)
    assert "Fog" in str(act.details)
    assert tab.again().row("Hild").select(".fighter-act")

    table.give(third, health=0)
    tab.again().press("Bandit 2 goes down")
    assert tab.chosen("Bandit 3") == tab.chosen("Bandit 2") == ()
    assert tab.chosen("Hild")[0] == "Bandit"
    tab.press("Add to the fight", npcs="Bandit")
    assert "Health 4 of 4" in tab.row("Bandit 4").text
    tab.press("End it, and they stay")
    assert Round.objects.running_in(table.scene) is None


def test_vi_viii_x_opposes_the_attack_to_the_defence_that_the_table_remembers(cast):
    table = viviiix_table(cast)
    order = table.order()
    refused = Tab(table.creator, fight_url(table.scene))
    refused.submit("Begin the fight", npcs="Guard, Known 3, Vigor 4")
    assert "cannot be above its Known Stat" in refused.text
    tab = begin(table, "2 × Guard, Pike 3, Dodge 1 (Agility), Known 6, Unknown 4, Control 7")
    assert tab.chosen("Hild") == ("Guard 1", "Swordplay 4", "Swordplay 4")
    choices = {"Hild": {"target": "Guard 2"}, "Guard 2": {"defence": "Dodge 1"}}
    tab.press("Open the panel for Hild", choices).submit("Roll", within="#roll-form")
    sides = Check.from_data(Act.objects.get(order=order).details).sides
    assert [(one.name, one.skill, one.known, one.unknown) for one in sides] == [
        ("Hild", "Swordplay", 7, 4),
        ("Guard 2", "Dodge", 7, 4),
    ]
    assert "Guard" not in table.in_scene(cast.player1).html

    stale = AtTable(table.creator, table.scene)
    tab.again().press("Save as the stock NPC “Guard”").press("Next round")
    assert table.land.stock_npcs.get().terms == (
        "Pike 3, Dodge 1 (Agility), Known 6, Control 7, Unknown 4"
    )
    assert "It is round 2 already" in stale.press("Next round").text
    assert tab.chosen("Hild")[0] == "Guard 2"


def test_one_who_is_moved_out_owes_no_choice_and_no_toss(cast):
    krendel, viviiix = krendel_table(cast), viviiix_table(cast)
    test, check = krendel.attack(krendel.first, krendel.hero, 2), viviiix.check()

    def owed(user):
        return len(owed_by(Viewer(user), [krendel.land, viviiix.land]))

    assert (owed(cast.player1), owed(cast.creator)) == (2, 0)
    for table in (krendel, viviiix):
        move_out(actor=cast.creator, scene=table.scene, character=table.hero)
    assert (owed(cast.player1), owed(cast.creator)) == (0, 1)
    assert Act.objects.get(pk=test.pk).waiting_on.startswith("a Creator to")
    assert check.tosses.get().is_by_proxy
    assert not Act.objects.get(pk=check.pk).waiting_on
