import pytest
from django.urls import reverse

from acts.games.krendel.models import Action
from tests.support.tab import Tab


@pytest.fixture
def sheet(cast, table):
    return Tab(cast.creator, table.hero.get_absolute_url())


def test_the_sheet_is_for_its_player_and_the_creators(cast, table):
    readers = [cast.creator, cast.player1, cast.player2, None]
    pages = [Tab(user, table.hero.get_absolute_url()).text for user in readers]
    assert ["Melee 3 7" in page for page in pages] == [True, True, False, False]


def test_skills_are_read_as_people_type_them(table, sheet):
    typed = "Melee: 4\r\n\r\n  Animal  handling\t+2\nLore (1)\nStealth, 0"
    sheet.follow("Edit the sheet").submit("Save", skills=typed)
    skills = {"Melee": 4, "Animal handling": 2, "Lore": 1, "Stealth": 0}
    assert table.sheet(table.hero).skills == skills


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"skills": "Melee"}, "then a level from 0 to 20"),
        ({"skills": "Melee -1"}, "then a level from 0 to 20"),
        ({"skills": "Melee 1\nmelee 2"}, "melee is here twice"),
        ({"karma": "6"}, "from 0 to 5"),
        ({"health": "9"}, "more than the full 8"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(table, sheet, typed, cause):
    assert cause in sheet.follow("Edit the sheet").submit("Save", **typed).text
    assert all(sheet.value(name) == value for name, value in typed.items())


def test_saving_a_sheet_does_not_undo_a_wound_taken_meanwhile(table, sheet):
    sheet.follow("Edit the sheet")
    table.give(table.hero, health=5)
    sheet.submit("Save", karma=2)
    assert (table.sheet(table.hero).health, table.sheet(table.hero).karma) == (5, 2)


def test_an_items_option_is_offered_when_it_is_used(cast, table, sheet):
    option = {"row0-name": "Ignite", "row0-most": "1"}
    sheet.follow("Add equipment").submit("Save", name="Burning sword", base_damage=3, **option)
    assert "Fill this in" in sheet.text
    assert "Ignite for 2, once" in sheet.submit("Save", **{"row0-cost": "2"}).text
    table.attack(table.hero, table.first, 3, 9)
    player = table.in_scene(cast.player1).submit("Spend them", damage=1, item0=1)
    assert "Succeeded: 4 damage, Ignite" in player.text
    sheet.follow("Edit Burning sword").submit("Take it away")
    assert [item.name for item in table.hero.krendel_items.all()] == ["Axe"]


def test_a_shields_option_is_bought_with_a_counter(cast, table, sheet, script_dice):
    option = {"row0-name": "Shove", "row0-cost": "2", "row0-most": "1"}
    sheet.follow("Add equipment").submit("Save", name="Shield", is_for_counters="on", **option)
    table.attack(table.first, table.hero, 1)
    script_dice(3)
    player = table.in_scene(cast.player1).submit("Counter with Melee")
    player.submit("Spend them", **{"held0-0": 1})
    assert "Countered: no effect" in player.text
    assert "Shove" in player.text


def test_a_land_defines_an_action_and_a_test_keeps_the_terms_it_began_with(
    cast, table, script_dice
):
    page = Tab(cast.creator, reverse("krendel_actions", args=[table.land.slug]))
    option = {"row0-name": "Rattled", "row0-cost": "2"}
    page.follow("New action").submit("Save", name="attack", counter_skills="Will; Lore", **option)
    assert "already an action called" in page.text
    page.submit("Save", name="Taunt")
    script_dice(4)
    action, friend = Action.objects.get(name="Taunt"), table.friend.public_id
    table.desk(table.order()).submit("Roll", action=action.key, other_skill="Wit", target=friend)
    page.follow("Taunt").submit("Remove")
    defender = table.in_scene(cast.player2)
    assert all(f"Counter with {skill}" in defender.text for skill in ("Wit", "Will", "Lore"))
    defender.submit("Let it through")
    assert "Rattled × 2" in table.in_scene(cast.player1).submit("Spend them", action0=2).text


def test_gathering_information_is_built_in(cast, table, script_dice):
    script_dice(5)
    table.desk(table.order(character=table.friend)).submit("Roll", action="gather", skill="Lore")
    assert "Pieces of information × 3" in table.in_scene(cast.player2).submit("Spend them").text


def test_a_built_in_action_can_be_changed_and_restored(cast, table):
    page = Tab(cast.creator, reverse("krendel_actions", args=[table.land.slug]))
    assert "with Shield or" in page.follow("Attack").submit("Save", counter_skills="Shield").text
    assert "with Acrobatics or" in page.follow("Attack").submit("Restore the original").text
