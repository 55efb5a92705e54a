"""What is saved and rolled is what the page showed, and the Creator meant."""

import pytest

from acts.games.krendel.models import Action, Item, SkillTest
from acts.games.krendel.writes.actions import save_action
from acts.games.krendel.writes.sheets import save_item, set_standing_choices
from acts.notices.models import Notice
from acts.rules.krendel.standing import Standing
from characters.sheets.writes import create_character
from tests.support.tab import Tab


@pytest.mark.parametrize(("full", "health"), [(12, 8), (6, 6)])
def test_health_is_saved_as_shown_unless_full_health_falls_below_it(cast, table, full, health):
    sheet = Tab(cast.creator, table.hero.get_absolute_url()).follow("Edit the sheet")
    assert f"Health {health} of {full}" in sheet.submit("Save", full_health=full).text


def arm(table, *weapons):
    table.hero.krendel_items.all().delete()
    for name, damage, skills in weapons:
        item = Item(character=table.hero)
        save_item(actor=table.creator, item=item, name=name, base_damage=damage, skills=skills)


def base_damage():
    return SkillTest.objects.get().state.terms.base_damage


@pytest.mark.parametrize(("skill", "damage"), [("melee", 1), ("Archery", 3), ("Fire", 0)])
def test_the_weapon_is_the_best_one_for_the_skill(table, skill, damage):
    arm(table, ("Longbow", 3, ["Archery"]), ("Dagger", 1, ["Melee"]), ("Stick", 0, ["Melee"]))
    table.desk(table.order()).submit("Roll", other_skill=skill)
    assert base_damage() == damage


def test_the_creator_is_asked_which_of_two_weapons_when_the_sheet_does_not_say(table):
    arm(table, ("Longbow", 3, []), ("Dagger", 1, []))
    desk = table.desk(table.order()).submit("Update", skill="Melee")
    assert "which weapon this is" in desk.text
    assert "Choose a weapon, or Nothing" in desk.submit("Roll").text
    desk.submit("Roll", item=table.hero.krendel_items.get(name="Dagger").public_id)
    assert base_damage() == 1


@pytest.mark.parametrize("is_own_action", [True, False])
def test_a_spell_does_not_take_a_lone_weapon_unasked(table, is_own_action):
    table.give(table.hero, full_power=2)
    bolt = save_action(actor=table.creator, action=Action(land=table.land), name="Bolt", harms=True)
    spell = {"action": bolt.key} if is_own_action else {"power": 1}
    desk = table.desk(table.order()).submit("Roll", other_skill="Fire", **spell)
    assert "Choose a weapon, or Nothing" in desk.text
    desk.submit("Roll", item="nothing")
    assert base_damage() == 0


@pytest.mark.parametrize(
    ("then", "skill"), [({}, "Stealth"), ({"skill": "Melee", "other_skill": ""}, "Melee")]
)
def test_a_lit_chip_and_a_typed_skill_roll_nothing_until_one_is_chosen(table, then, skill):
    desk = table.desk(table.order()).submit("Roll", skill="Melee", other_skill="Stealth")
    assert "Melee was picked and Stealth typed" in desk.text
    assert not SkillTest.objects.exists()
    desk.submit("Roll", **then)
    assert SkillTest.objects.get().state.terms.skill == skill


def test_the_panel_warns_of_either_side_at_0_health_before_a_skill_is_picked(table):
    table.give(table.hero, health=0)
    table.give(table.first, health=0)
    desk = table.desk(table.order())
    assert "Hild is down, at 0 Health, and can try only a trifle" in desk.text
    assert "Wight (down)" in desk.page.select_one("[name=target]").text
    assert "Wight is already down" in desk.submit("Update", target=table.first.public_id).text


def test_a_player_at_0_health_is_warned_and_learns_nobody_elses(cast, table):
    test = table.attack(table.hero, table.first, 6, 9)
    table.give(table.hero, health=0)
    table.give(table.first, health=0)
    player = table.in_scene(cast.player1)
    assert "no action but a trifle" in player.text
    assert "Hild is down" in player.page.select_one(".test-card").text
    assert "Wight is down" not in player.text
    assert "Wight is down" in Tab(cast.creator, test.get_absolute_url()).text
    assert "is down" not in table.in_scene(cast.player2).text


@pytest.mark.parametrize(("health", "notices"), [(3, 1), (4, 0), (0, 0)])
def test_a_player_knocked_down_by_standing_choices_is_told(cast, table, health, notices):
    table.give(table.hero, health=health)
    never = Standing(counter="never")
    set_standing_choices(actor=cast.player1, character=table.hero, standing=never)
    table.attack(table.first, table.hero, 3)
    told = Notice.objects.filter(user=cast.player1, title="Hild is down, at 0 Health")
    assert told.count() == notices


def test_foes_of_one_name_are_numbered(table):
    desk = table.desk()
    for name in ("Guard", "guard", "Guard", "Wight"):
        desk.submit("Add the foe", **{"foe-name": name})
    foes = table.land.characters.filter(is_throwaway=True).order_by("pk")
    assert [foe.name for foe in foes] == ["Guard", "guard 2", "Guard 3", "Wight 2"]


def test_a_hidden_namesake_is_told_apart_at_the_desk_alone(cast, table):
    create_character(actor=cast.creator, land=table.land, name="Abbot", is_known=False)
    desk = table.desk().submit("Add the foe", **{"foe-name": "Abbot"})
    assert table.land.characters.get(is_throwaway=True).name == "Abbot"
    menu = {option.text for option in desk.page.select("[name=target] option")}
    assert {"Abbot (1)", "Abbot (2)"} <= menu
    assert "Abbot (2)" in desk.page.select_one(".round").text


def test_a_lone_bow_that_names_no_skill_is_not_added_to_melee(table):
    arm(table, ("Longbow", 3, []))
    desk = table.desk(table.order()).submit("Roll", skill="Melee")
    assert "Choose a weapon, or Nothing" in desk.text
    desk.submit("Roll", skill="", other_skill="Archery")
    assert base_damage() == 3
